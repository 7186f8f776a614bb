output "precision" {
  value = provider::recap::from_hive("array<decimal(12,2)>").values.precision
}
