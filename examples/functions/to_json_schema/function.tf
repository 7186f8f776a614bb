data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"
}

output "json_schema" {
  value = provider::recap::to_json_schema(data.recap_hms_table.customers.schema)
}
