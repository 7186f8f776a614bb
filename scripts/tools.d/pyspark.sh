# A Python that can import PySpark. Spark also needs the java tool.
python_venv pyspark==4.3.0
echo "$prefix/bin/python"
