# A Python that can import PySpark 4.1, the newest for which Iceberg has a connector.
python_venv pyspark==4.1.4
echo "$prefix/bin/python"
