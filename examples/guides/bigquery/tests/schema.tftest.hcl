mock_provider "google" {}

run "columns_are_mirrored" {
  command = plan

  assert {
    condition     = jsondecode(google_bigquery_table.customers.schema)[*].type == ["INTEGER", "STRING", "DATE"]
    error_message = "The BigQuery table does not mirror the metastore's."
  }
}
