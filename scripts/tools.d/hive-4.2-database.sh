hive_database java hive-4.2
