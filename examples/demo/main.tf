provider "recap" {
  url = "thrift+hms://localhost:9083"
}

data "recap_hms_table" "orders" {
  database = "sales"
  name     = "orders"

  contract {
    columns = {
      order_id       = "bigint"
      total          = "decimal(12,2)"
      "customer.zip" = "string"
      items          = "array<struct<sku:string,qty:int>>"
    }
    partition_keys = ["dt"]
  }
}

output "customer_id_bits" {
  value = data.recap_hms_table.orders.schema.fields[6].fields[1].bits
}
