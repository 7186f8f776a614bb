data "recap_hms_table" "orders" {
  database = "sales"
  name     = "orders"

  contract {
    columns = {
      order_id      = "bigint"
      customer      = "struct"
      "items[].qty" = "int"
    }
    partition_keys = ["dt"]
  }
}

output "total_type" {
  value = data.recap_hms_table.orders.types["total"]
}
