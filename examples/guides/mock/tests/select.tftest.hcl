mock_provider "recap" {
  mock_data "recap_hms_table" {
    defaults = {
      columns = [
        { name = "order_id", type = "int", hive_type = "bigint", optional = true, doc = null, partition = false },
        { name = "dt", type = "string", hive_type = "string", optional = true, doc = null, partition = true },
      ]
      schema = {
        type   = "struct"
        name   = "orders"
        doc    = null
        fields = [{ name = "order_id", type = "int", bits = 64 }, { name = "dt", type = "string" }]
      }
    }
  }
}

run "partition_columns_are_left_out" {
  command = plan

  assert {
    condition     = output.select == "SELECT order_id"
    error_message = "The query selects a partition column."
  }

  assert {
    condition     = data.recap_hms_table.orders.schema.fields[0].bits == 64
    error_message = "The mock did not fill the schema."
  }
}
