conda_env actionlint=1.7.12
echo "$prefix/bin/actionlint"
