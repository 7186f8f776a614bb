data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"
}

output "bigquery" {
  value = provider::recap::to_bigquery(data.recap_hms_table.customers.schema)
}
