# A Python that can import BigQuery's client and Apache's Avro library.
python_venv google-cloud-bigquery==3.47.2 avro==1.12.2
echo "$prefix/bin/python"
