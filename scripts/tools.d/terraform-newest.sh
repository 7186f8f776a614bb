conda_env terraform=1.15.5
echo "$prefix/bin/terraform"
