locals {
  before = provider::recap::from_hive("struct<id:int,name:string>")
  after  = provider::recap::from_hive("struct<id:bigint,name:string,added:date>")
}

output "rules" {
  value = provider::recap::compare(local.before, local.after).violations[*].rule
}
