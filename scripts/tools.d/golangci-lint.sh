# It is built here because it can check only code for the Go that built it, or an earlier one.
go_program github.com/golangci/golangci-lint/v2/cmd/golangci-lint
echo "$prefix/bin/golangci-lint"
