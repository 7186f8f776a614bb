data "recap_hms_tables" "all" {
  database = "sales"
  exclude  = ["tmp_*"]
  details  = true
}

output "partitioned" {
  value = [for name, table in data.recap_hms_tables.all.tables : name if length(table.partition_keys) > 0]
}
