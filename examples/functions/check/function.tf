data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"
}

output "report" {
  value = provider::recap::check(data.recap_hms_table.customers, {
    columns        = { id = "int", email = "string" }
    partition_keys = []
  }).report
}
