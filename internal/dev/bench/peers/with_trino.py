"""Keeps a Trino running until standard input closes.

    with_trino.py METASTORE S3_ENDPOINT

Each line of input is a JSON list of statements. They run on eight threads, and the total row count is printed.
"""

import concurrent.futures
import json
import sys

import trino_session

METASTORE, S3_ENDPOINT = sys.argv[1:]
CATALOG = {
    "connector.name": "hive",
    "hive.s3.endpoint": S3_ENDPOINT,
    "hive.s3.path-style-access": "true",
    "hive.s3.aws-access-key": "bench",
    "hive.s3.aws-secret-key": "bench",
}
JVM_OPTIONS = ["-XX:+UseG1GC", "-XX:ReservedCodeCacheSize=256M", "-Dfile.encoding=UTF-8"]

with trino_session.start_server(METASTORE, "default", {"hive": CATALOG}, JVM_OPTIONS) as trino, \
        concurrent.futures.ThreadPoolExecutor(8) as pool:
    for line in sys.stdin:
        print(sum(len(result.rows) for result in pool.map(trino.sql, json.loads(line))), flush=True)
