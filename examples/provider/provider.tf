terraform {
  required_providers {
    recap = { source = "terraform.local/local/recap" }
  }
}

provider "recap" {
  url = "thrift+hms://localhost:9083"
}

data "recap_hms_databases" "all" {}

output "databases" {
  value = data.recap_hms_databases.all.names
}
