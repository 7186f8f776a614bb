data "recap_hms_table" "orders" {
  database = "sales"
  name     = "orders"

  contract {
    columns = { order_id = "bigint", total = "decimal(12,2)" }
  }
}

output "select" {
  value = "SELECT ${join(", ", [for column in data.recap_hms_table.orders.columns : column.name if !column.partition])}"
}
