conda_env shellcheck=0.11.0
echo "$prefix/bin/shellcheck"
