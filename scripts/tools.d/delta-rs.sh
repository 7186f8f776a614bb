# A Python that can import deltalake and pyarrow.
python_venv deltalake==1.8.0 pyarrow==27.0.0
echo "$prefix/bin/python"
