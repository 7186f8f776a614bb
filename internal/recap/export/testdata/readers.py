"""Loads an export from each line of the input, and prints what the target's own library made of it.

    readers.py avro|bigquery
"""

import json
import sys
import warnings


def read_avro(text):
    import avro.schema

    warnings.simplefilter("error")  # how the library says that it dropped a logical type
    # It does not know these, which are Avro 1.12's and Iceberg's, and reads their base types.
    warnings.filterwarnings("ignore", "Unknown (local-timestamp-.*|timestamp-nanos|duration|map|variant)")
    return [field.name for field in avro.schema.parse(text).fields]


def read_bigquery(text):
    import io

    from google.auth.credentials import AnonymousCredentials
    from google.cloud import bigquery

    def check(field):
        assert field.field_type in {*bigquery.SqlTypeNames.__members__, *bigquery.StandardSqlTypeNames.__members__}, field
        assert field.mode in ("NULLABLE", "REQUIRED", "REPEATED"), field
        assert bool(field.fields) == (field.field_type == "RECORD"), field
        for child in field.fields:
            check(child)

    # The client only parses here; it makes no call.
    client = bigquery.Client("test", AnonymousCredentials(), client_options={"api_endpoint": "http://127.0.0.1:1"})
    table = bigquery.Table("test.test.test", schema=client.schema_from_json(io.StringIO(text)))
    for field in table.schema:
        check(field)
    assert table.to_api_repr()["schema"]["fields"] == json.loads(text)
    return [field.name for field in table.schema]


read = {"avro": read_avro, "bigquery": read_bigquery}[sys.argv[1]]
for line in sys.stdin:
    print(json.dumps(read(json.loads(line))))
