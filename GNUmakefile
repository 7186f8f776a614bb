# templates/guides/testing.md describes the targets and their variables.
.PHONY: build install demo bench test test-all test-features test-servers suite acceptance terraform-acceptance race recordings
.PHONY: generate generate-code generate-docs lint
MAKEFLAGS += --no-print-directory
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

# Go compiles every dependency once for each set of flags, so all targets use those of a release,
# which has no debug information.
export CGO_ENABLED := 0
export GOFLAGS := $(sort $(shell go env GOFLAGS) -trimpath -gcflags=all=-dwarf=false)
export CHECKPOINT_DISABLE := 1
# No test may ask a cloud machine's metadata service for credentials.
export AWS_EC2_METADATA_DISABLED := true
# A cache shared between checkouts replays findings under another's paths, where no exclusion matches.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

VERSION := $(shell cat VERSION)
BUILD := go build -ldflags '-s -w -X main.version=$(VERSION)'
# Terraform and OpenTofu both look here without being configured to.
PLUGINS = $(HOME)/.terraform.d/plugins/terraform.local/local/recap/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)

GO_TEST ?= go test
# `make lint` runs vet.
TEST := $(GO_TEST) -count=1 -timeout=45m -vet=off

# HMS says where the metastore comes from.
HMS ?= $(if $(RECAP_TEST_HMS_URL),running,local)
METASTORE := go run ./internal/dev/hmstest/cmd/with-metastore
with-local := $(METASTORE) --
with-container := scripts/with-container
with-running := env
WITH_METASTORE = $(or $(with-$(HMS)),$(error HMS must be local, container or running))

# $(call tool,NAME) is the path of a tool, which is installed on first use.
tool = "$$(scripts/tools $(1))"
# $(call find_packages,REGEXP) lists the packages in which a line of Go matches.
find_packages = $(sort $(dir $(shell grep -rlE --include='*.go' --exclude-dir=testdata '$(1)' ./internal)))

tool-%:
	scripts/tools $*

build:
	$(BUILD) -o terraform-provider-recap .

install:
	$(BUILD) -o '$(PLUGINS)/terraform-provider-recap_v$(VERSION)' .

demo: build
	@$(WITH_METASTORE) go run ./internal/dev/demo

# A metastore in service has run long enough for the JVM's full compiler, which tests do without.
bench: build
	@_JAVA_OPTIONS=-XX:TieredStopAtLevel=4 $(WITH_METASTORE) go run ./internal/dev/bench $(BENCH)

test: build
	$(WITH_METASTORE) $(MAKE) --jobs=1 suite terraform-acceptance

test-all: test-features test-servers

test-features: build
	RECAP_TEST_ALL=1 $(WITH_METASTORE) $(MAKE) suite

# Each further server runs the acceptance suite once, under another CLI.
SERVERS := hive-3.1 hive-4.0 hive-4.2 postgresql
test-servers: $(addprefix test-on-,$(SERVERS))
test-on-hive-3.1: SERVER := RECAP_TEST_CLI=tofu-oldest $(METASTORE) -version 3.1
test-on-hive-4.0: SERVER := RECAP_TEST_CLI=terraform-oldest $(METASTORE) -version 4.0
test-on-hive-4.2: SERVER := RECAP_TEST_CLI=terraform-newest $(METASTORE) -version 4.2
test-on-postgresql: SERVER := RECAP_TEST_CLI=terraform $(METASTORE) -postgresql
$(addprefix test-on-,$(SERVERS)): build
	$(SERVER) -- $(MAKE) acceptance

# These three run against the metastore in RECAP_TEST_HMS_URL.
suite:
	RECAP_TEST_CLI=tofu $(TEST) ./...

acceptance:
	RECAP_TEST_ALL= $(TEST) -run '^Test(Acc|Real)[A-Z]' $(call find_packages,^func Test(Acc|Real)[A-Z])

terraform-acceptance:
	RECAP_TEST_ALL= RECAP_TEST_CLI=terraform $(TEST) -run '^TestAcc' ./internal/provider

race:
	CGO_ENABLED=1 $(TEST) -short -race $(call find_packages,^\s*go [a-z]|\.Go\b|sync\.(RW)?Mutex|atomic\.)

# The longest come first, so that under --jobs none runs alone at the end.
RECORDINGS := $(wildcard scripts/tools.d/*-by-engines.sh) written-by-view_judge $(wildcard scripts/tools.d/written-by-*.sh)
recordings: $(addprefix tool-,$(patsubst scripts/tools.d/%.sh,%,$(RECORDINGS)))

generate: generate-code generate-docs

generate-code:
	go generate ./...

# Without a terraform on PATH, tfplugindocs would download one.
generate-docs:
	terraform=$(call tool,terraform) && PATH="$${terraform%/*}:$$PATH" $(call tool,tfplugindocs) generate --provider-name recap

# GoReleaser's check reads the name of a Git remote, which a checkout need not have.
ANY_REMOTE := GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.url GIT_CONFIG_VALUE_0=/owner/name

lint:
	go mod tidy -diff
	go -C tools mod tidy -diff
	go vet ./...
	$(call tool,golangci-lint) run
	$(call tool,shellcheck) .ci/run scripts/tools scripts/with-container scripts/check-unchanged examples/guides/*/*.sh
	$(call tool,shellcheck) --external-sources --source-path=SCRIPTDIR examples/lake/*.sh examples/lake/scripts/*.sh
	$(call tool,shellcheck) --shell=bash --exclude=SC1091,SC2034,SC2154,SC2283 $(wildcard scripts/*.sh) scripts/tools.d/*.sh
	$(call tool,actionlint) .github/workflows/*.yml examples/lake/.github/workflows/*.yml
	$(ANY_REMOTE) $(call tool,goreleaser) check --quiet
