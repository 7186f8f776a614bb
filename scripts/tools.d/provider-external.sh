conda_env terraform-provider-external=2.4.0
find "$prefix" -type f -name 'terraform-provider-external*' -perm -u+x
