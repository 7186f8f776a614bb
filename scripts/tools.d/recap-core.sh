# A Python that can import Recap's own library and its Hive Metastore client.
python_venv recap-core==0.14.0 pymetastore==0.4.2
echo "$prefix/bin/python"
