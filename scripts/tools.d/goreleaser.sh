conda_env goreleaser=2.11.2
echo "$prefix/bin/goreleaser"
