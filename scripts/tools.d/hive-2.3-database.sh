hive_database java hive-2.3
