data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"
}

output "avro" {
  value = provider::recap::to_avro(data.recap_hms_table.customers.schema)
}
