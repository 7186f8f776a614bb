hive_database java8 hive-3.1 hive-schema-3.1.0.derby.sql
