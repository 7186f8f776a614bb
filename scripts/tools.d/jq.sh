alternative="Or put jq 1.6 or later on PATH."
prefer_path jq '^jq-1\.([6-9]|[1-9][0-9])' --version
conda_env jq=1.8.2
echo "$prefix/bin/jq"
