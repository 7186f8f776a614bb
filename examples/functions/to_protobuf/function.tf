data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"
}

output "protobuf" {
  value = provider::recap::to_protobuf(data.recap_hms_table.customers.schema)
}
