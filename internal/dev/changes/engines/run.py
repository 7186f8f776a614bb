"""Has Spark and Trino make every change and then run each reader's query, and saves their verdicts.

    run.py CAPTURE_PROGRAM JAR_FOLDER... [--only PATTERN]

The capture program saves the metastore's objects and the warehouse under the name that it is given.
"""

import argparse
import base64
import concurrent.futures
import contextlib
import decimal
import json
import pathlib
import re
import subprocess
import time

import answers
import generated_cases
import named_cases
import spark_session
import trino_session
from engine_errors import QueryError

WAREHOUSE = pathlib.Path.cwd() / "warehouse"
CATALOGS = {
    **trino_session.CATALOGS,
    "hive": {**trino_session.CATALOGS["hive"], "hive.delta-lake-catalog-name": "delta"},
    "delta": {"connector.name": "delta_lake", "delta.metadata.cache-ttl": "0s", "delta.metadata.live-files.cache-ttl": "0s"},
}


def start_spark(jar_folders):
    return spark_session.start({
        **spark_session.DELTA_AND_ICEBERG_SETTINGS,
        "spark.driver.extraClassPath": ":".join(folder + "/*" for folder in jar_folders),
        "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
        "spark.sql.filesourceTableRelationCacheSize": 0,
        "spark.sql.hive.filesourcePartitionFileCacheSize": 0,
        "spark.sql.codegen.wholeStage": False,
        "spark.sql.session.timeZone": "UTC",
        "spark.log.level": "OFF",
    })


class Engines:
    database = answers.DATABASE

    def __init__(self, spark, trino):
        self.spark, self.trino = spark, trino
        self.hive, self.hive_api = spark_session.metastore_client(spark), spark._jvm.org.apache.hadoop.hive.metastore.api

    def forget(self):
        """Starts a Spark session that remembers no table and no function."""
        self.spark = self.spark.newSession()
        self.spark.sql(f"USE {self.database}")

    def folder_of(self, case):
        return WAREHOUSE / f"{case.table}_files"

    def expand(self, statement, case, for_spark=True):
        table = f"ice.{self.database}.{case.table}" if for_spark and case.in_iceberg else case.table
        return statement.replace("{t}", table).replace("{db}", self.database).replace("{dir}", f"file:{self.folder_of(case)}")

    def take(self, steps, case):
        for step in steps:
            try:
                with spark_session.refusals():
                    if callable(step):
                        step(self, case)
                    else:
                        self.spark.sql(self.expand(step, case))
            except QueryError as error:  # The test reports it, and the other cases still run.
                return f"{step}: {brief(error)}"
        return ""

    def describe_step(self, step, case):
        """Returns the dialect and the SQL of a step. Both are empty for a step that no statement expresses."""
        if not callable(step):
            return {"dialect": "spark", "sql": self.expand(step, case)}
        return {"dialect": getattr(step, "dialect", ""), "sql": self.expand(getattr(step, "statement", ""), case, for_spark=False)}

    def ask_spark(self, reader, case):
        return outcome(lambda: spark_session.rows(self.spark, self.expand(reader.query, case)))

    def ask_trino(self, reader, case):
        def rows():
            result = self.trino.sql(self.expand(reader.query, case, for_spark=False))
            binary = [type_text == "varbinary" for _, type_text in result.columns]
            return [[base64.b64decode(value) if encoded and value else value for value, encoded in zip(row, binary)] for row in result.rows]

        return outcome(rows)


def brief(error):
    lines = str(error).splitlines()
    causes = [line for line in lines if line.startswith("Caused by")]
    return (causes[-1] if causes else " ".join(lines[:2]))[:300]


def comparable(value):
    """Gives a value one spelling, whichever type it was read as."""
    if value is None:
        return "NULL value"
    text = value.decode(errors="replace") if isinstance(value, (bytes, bytearray)) else str(value).rstrip(" ")
    with contextlib.suppress(decimal.InvalidOperation):
        return format(decimal.Decimal(text).normalize(), "f")
    return "true" if text.lower() == "true" else re.sub(r" 00:00:00(\.0*)?$", "", text)


def outcome(query):
    """Returns a query's rows as a sorted list, or the engine's refusal as a text."""
    try:
        return sorted([comparable(value) for value in row] for row in query())
    except QueryError as error:
        return brief(error)


def verdict(before, after):
    if isinstance(before, str):
        return {"result": "never read it", "detail": before}
    if isinstance(after, str):
        return {"result": "fails", "detail": after}
    return {"result": "same rows"} if after == before else {"result": "other rows", "detail": f"{before} became {after}"}


def ask_both(engines, pool, reader, case):
    if not reader.asks_trino:
        return {"spark": engines.ask_spark(reader, case)}
    trino = pool.submit(engines.ask_trino, reader, case)
    if reader.trino_decides and not reader.newer_trino_reads and isinstance(trino.result(), str):
        return {"trino": trino.result()}
    return {"spark": engines.ask_spark(reader, case), "trino": trino.result()}


def rows_before(engines, pool, reader, case):
    if reader.rows is None:
        return ask_both(engines, pool, reader, case)
    return dict.fromkeys(("spark", "trino"), outcome(lambda: reader.rows))


def judge(engines, pool, reader, case, before):
    verdicts = {engine: verdict(before[engine], after) for engine, after in ask_both(engines, pool, reader, case).items()}
    if reader.newer_trino_reads and "HIVE_PARTITION_SCHEMA_MISMATCH" in verdicts["trino"].get("detail", ""):
        verdicts["trino"]["result"] = "too old"
    return {"label": reader.label, "contract": reader.contract, **verdicts}


def chosen_cases(pattern):
    cases = []
    for group, members in {**named_cases.GROUPS, **generated_cases.GROUPS}.items():
        for case in members:
            case.group, case.table = group, f"t{len(cases):03}"
            cases.append(case)
    return [case for case in cases if re.search(pattern, f"{case.group}/{case.title}")]


def timed(phase, cases):
    for case in cases:
        started = time.monotonic()
        yield case
        print(f"{time.monotonic() - started:5.1f} s  {phase}  {case.group}/{case.title}", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("capture")
    parser.add_argument("jar_folders", nargs="+")
    parser.add_argument("--only", default="", help="a pattern for GROUP/TITLE")
    arguments = parser.parse_args()
    cases = chosen_cases(arguments.only)

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        spark = pool.submit(start_spark, arguments.jar_folders)
        with trino_session.start(answers.METASTORE, answers.DATABASE, CATALOGS) as trino:
            engines = Engines(spark.result(), trino)

            def capture(name):
                subprocess.run([arguments.capture, "capture", name, *engines.hive.getFunctions(engines.database, "*")], check=True)
                engines.forget()

            faults = {case.table: engines.take(case.setup, case) for case in timed("set up", cases)}
            capture("before")
            before = {case.table: [rows_before(engines, pool, reader, case) for reader in case.readers] for case in timed("read", cases)}
            faults = {case.table: faults[case.table] or engines.take(case.change, case) for case in timed("change", cases)}
            capture("after")
            recorded = [
                {
                    "group": case.group, "title": case.title, "table": case.table, "fault": faults[case.table],
                    "stays_red": case.stays_red, "exception": case.exception,
                    "statements": [engines.describe_step(step, case) for step in case.change],
                    "readers": [judge(engines, pool, reader, case, rows) for reader, rows in zip(case.readers, before[case.table])],
                }
                for case in timed("read again", cases)
            ]
    pathlib.Path("changes.json").write_text(json.dumps(recorded, indent=1))


if __name__ == "__main__":
    main()
