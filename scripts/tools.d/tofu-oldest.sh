conda_env opentofu=1.9.1
echo "$prefix/bin/tofu"
