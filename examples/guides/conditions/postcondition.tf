data "recap_hms_table" "orders" {
  database     = "sales"
  name         = "orders"
  on_violation = "report"

  contract {
    columns = { total = "decimal(12,2)", "items[].qty" = "int" }
  }

  lifecycle {
    postcondition {
      # This job's reader copes with wider types, and with nothing else.
      condition     = alltrue([for violation in self.violations : violation.rule == "TYPE_WIDENED"])
      error_message = self.report
    }
  }
}
