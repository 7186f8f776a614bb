alternative="Or put OpenTofu 1.11 or later on PATH."
prefer_path tofu 'OpenTofu v1\.(1[1-9]|[2-9][0-9])\.' version
conda_env opentofu=1.11.5
echo "$prefix/bin/tofu"
