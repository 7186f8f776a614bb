data "recap_hms_table" "customers" {
  database     = "sales"
  name         = "customers"
  on_violation = "report"

  contract {
    columns = { id = "bigint", email = "string", signed_up = "date" }
    closed  = true
  }
}

check "customers_has_no_new_columns" {
  assert {
    condition     = length(data.recap_hms_table.customers.violations) == 0
    error_message = data.recap_hms_table.customers.report
  }
}
