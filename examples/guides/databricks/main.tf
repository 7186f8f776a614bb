provider "recap" {
  storage {
    # In a notebook, dbutils.fs.mounts() lists what is behind each mount point.
    mounts = {
      "dbfs:/mnt/lake"            = "s3://example-lake/data"
      "dbfs:/user/hive/warehouse" = "s3://example-lake/managed"
    }
    allowed_prefixes = ["s3://example-lake"]
  }
}

data "recap_hms_contracts" "shop" {
  documents = [<<-YAML
    tables:
      sales_raw.events:
        format: delta
        columns:
          id: bigint not null
        partition_keys: [day]
      sales_marts.revenue:
        format: delta
        columns:
          total: decimal(12,2)
  YAML
  ]
}

# Every table of every such database, with the types that its log holds.
data "recap_hms_databases" "shop" {
  include = ["sales_*"]
}

data "recap_hms_tables" "shop" {
  for_each = toset(data.recap_hms_databases.shop.names)
  database = each.key
  details  = true
}

output "types" {
  value = merge([
    for database, listing in data.recap_hms_tables.shop :
    { for name, table in listing.tables : "${database}.${name}" => table.types }
  ]...)
}
