data "recap_hms_databases" "shop" {
  include = ["sales*"]
  details = true
}

output "locations" {
  value = { for name, database in data.recap_hms_databases.shop.databases : name => database.location }
}
