conda_env terraform=1.5.7
echo "$prefix/bin/terraform"
