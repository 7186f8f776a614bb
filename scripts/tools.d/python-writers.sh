# A Python that can import PyIceberg, with its Hive catalog, and delta-rs.
python_venv 'pyiceberg[hive,pyarrow]==0.12.0' deltalake==1.8.0
echo "$prefix/bin/python"
