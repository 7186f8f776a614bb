data "recap_hms_table" "customers" {
  database = "sales"
  name     = "customers"

  # Some schema changes replace a BigQuery table, so the contract stands in front of it.
  contract {
    columns = { id = "bigint", email = "string", signed_up = "date" }
  }
}

resource "google_bigquery_table" "customers" {
  dataset_id          = "mirror"
  table_id            = data.recap_hms_table.customers.name
  schema              = provider::recap::to_bigquery(data.recap_hms_table.customers.schema)
  deletion_protection = true
}
