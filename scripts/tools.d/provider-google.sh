conda_env terraform-provider-google=7.33.0
find "$prefix" -type f -name 'terraform-provider-google*' -perm -u+x
