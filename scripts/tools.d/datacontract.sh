# A Python that can import datacontract-cli with the libraries of its importers, and moto's stand-in for Glue.
python_venv 'datacontract-cli[avro,trino]==1.3.1' 'pyiceberg[hive,pyarrow]==0.12.0' 'moto[glue]==5.2.7' py4j==0.10.9.9
echo "$prefix/bin/python"
