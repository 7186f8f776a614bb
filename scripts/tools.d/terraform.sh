export alternative="Or put Terraform 1.11 or later on PATH."
prefer_path terraform 'Terraform v1\.(1[1-9]|[2-9][0-9])\.' version
tool terraform-newest
