hive_database java8 hive-4.0 hive-schema-4.0.0.derby.sql
