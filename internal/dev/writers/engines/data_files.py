"""Has Spark and Trino read tables whose data files vary, and records whether each gets the values that were written.

    data_files.py WRITERS_PYTHON AVRO_JAR_DIRECTORY TRINO
"""

import base64
import concurrent.futures
import contextlib
import datetime
import decimal
import functools
import json
import os
import re
import site
import sys
from pathlib import Path

import answers
import hive_client
import spark_session
import trino_session
from data_file_case import CASES
from engine_errors import QueryError

CLASSES = {
    "parquet": hive_client.PARQUET, "orc": hive_client.ORC, "avro": hive_client.AVRO, "text": hive_client.TEXT,
    "csv": ("org.apache.hadoop.hive.serde2.OpenCSVSerde", hive_client.TEXT[1]),
    "symlink": (hive_client.PARQUET[0], "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat"),
}
FIRST_FILE_TIME = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC).timestamp()


def load_cases():
    site.addsitedir(next(Path(sys.argv[1]).parents[1].glob("lib/python*/site-packages")))
    # Importing these modules adds their cases.
    import data_file_columns
    import data_file_grid
    import data_file_layouts
    for index, case in enumerate(CASES):
        case.table = case.table or f"case_{index}"


def get_directory(case):
    return Path.cwd() / answers.DATABASE / (case.directory or case.table)


def expand(text, case):
    return text.replace("{t}", case.table).replace("{dir}", f"file:{get_directory(case)}")


def create_table(case):
    directory = get_directory(case)
    for name, content in case.files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else expand(content, case).encode())
    if case.storage in CLASSES:
        keys = [] if case.partitions is None else [("dt", "string")]
        hive.create(case.table, case.columns.items(), CLASSES[case.storage], directory / case.location, case.serde_parameters, case.properties, keys)
    else:
        columns = ", ".join(f"{name} {type_text}" for name, type_text in case.columns.items())
        location = "" if re.search(r"^MANAGED|\(path ", case.storage) else "LOCATION '{dir}'"
        spark_session.rows(spark, expand(f"CREATE TABLE {{t}} ({columns}) {case.storage.removeprefix('MANAGED')} {location}", case))
    for entry in case.partitions or []:
        add_partition(case, *(entry if isinstance(entry, tuple) else (entry, case.columns)))
    for step in case.steps:
        if callable(step):
            step(directory)
        elif step.startswith("trino:"):
            trino.sql(expand(step.removeprefix("trino:"), case))
        else:
            spark_session.rows(spark, expand(step, case))
    # The files keep their order, and are too old to be taken for uploads in progress.
    for index, name in enumerate(case.files):
        with contextlib.suppress(FileNotFoundError):
            os.utime(directory / name, (FIRST_FILE_TIME + 60 * index,) * 2)


def add_partition(case, value, columns):
    partition = metastore.appendPartition(answers.DATABASE, case.table, f"dt={value}")
    if columns != case.columns:
        for column, type_text in zip(partition.getSd().getCols(), columns.values()):
            column.setType(type_text)
        metastore.alter_partition(answers.DATABASE, case.table, partition)


def list_partitions(case):
    """Returns the members of catalog.Partition that a case can vary."""
    if case.partitions is None and "PARTITIONED" not in case.storage:
        return []
    return [{
        "Values": list(partition.getValues()), "Location": partition.getSd().getLocation(),
        "Columns": [{"Name": column.getName(), "Type": column.getType()} for column in partition.getSd().getCols()],
    } for partition in metastore.listPartitions(answers.DATABASE, case.table, -1)]


def canonicalize(value):
    """Gives a value one text, whichever type it was read as."""
    if value is None:
        return "NULL value"
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    text = re.sub(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(\.\d*?)?0*(\+00:00| UTC)?$", r"\1\2", text).rstrip(".").removesuffix(" 00:00:00").lower()
    with contextlib.suppress(decimal.InvalidOperation):
        return format(decimal.Decimal(text).normalize(), "f")
    return text


def build_expressions(case, first_index):
    return [path.replace("[]", f"[{first_index}]").replace("{}", "['k']") for path in case.paths]


@functools.lru_cache(1)
def load_spark_table(table):
    return spark.table(table)


def read_with_spark(case):
    with spark_session.refusals():
        # As bytes, since a wrong value may be neither a date that Python has nor UTF-8.
        casts = (f"CAST(CAST({expression} AS string) AS binary)" for expression in build_expressions(case, 0))
        return [[None if value is None else bytes(value) for value in row] for row in load_spark_table(case.table).selectExpr(*casts).collect()]


def read_with_trino(case):
    result = trino.sql(f"SELECT {', '.join(build_expressions(case, 1))} FROM {case.table}")
    return [[base64.b64decode(value) if value and type_text == "varbinary" else value for value, (_, type_text) in zip(row, result.columns)] for row in result.rows]


def evaluate(read, case):
    try:
        actual = sorted([canonicalize(value) for value in row] for row in read(case))
    except QueryError as error:
        lines = str(error).splitlines()
        return {"result": "fails", "detail": next((line for line in reversed(lines) if line.startswith("Caused by")), lines[0])[:300]}
    is_same = actual == sorted([canonicalize(value) for value in row] for row in case.rows)
    return {"result": "same rows" if is_same else "other rows", "detail": "" if is_same else ascii(actual)[:300]}


def evaluate_all(engine, read):
    results = {}
    for case in CASES:
        if engine in case.engines:
            with collect_fault(case):
                results[case.name] = evaluate(read, case)
                print(engine, case.name, results[case.name], flush=True)
    return results


@contextlib.contextmanager
def collect_fault(case):
    """Defers the failure of the script, so that one run reports every case that cannot be set up or evaluated."""
    try:
        yield
    except Exception as error:
        faults.append(f"{case.name}: {str(error)[:1000]}")
        print("FAULT", faults[-1], flush=True)


os.environ["TZ"] = "UTC"
faults = []
load_cases()
spark = spark_session.start({
    "spark.driver.extraClassPath": ":".join(map(str, Path(sys.argv[2]).glob("spark-avro*"))),
    "spark.log.level": "OFF", "spark.sql.session.timeZone": "UTC",
    "spark.sql.codegen.wholeStage": False, "spark.sql.adaptive.enabled": False,
})
hive, metastore = hive_client.Client(spark), spark_session.metastore_client(spark)
with trino_session.start(answers.METASTORE, answers.DATABASE, {"hive": trino_session.CATALOGS["hive"]}) as trino:
    for first_case in {case.table: case for case in reversed(CASES)}.values():
        with collect_fault(first_case):
            create_table(first_case)
            answers.answer(first_case.table, [], [], None, format="")
    spark = spark.newSession()  # It has cached no listing.
    spark.sql(f"USE {answers.DATABASE}")
    with concurrent.futures.ThreadPoolExecutor() as pool:
        from_trino = pool.submit(evaluate_all, "trino", read_with_trino)
        results = {"spark": evaluate_all("spark", read_with_spark), "trino": from_trino.result()}
if faults:
    sys.exit("\n".join(faults))
Path("cases.json").write_text(json.dumps([{
    "name": case.name, "table": case.table, "partitions": list_partitions(case),
    "contract": {"columns": dict.fromkeys(case.paths, "any"), **case.contract},
    "engines": {engine: results[engine][case.name] for engine in case.engines},
} for case in CASES], indent=1))
answers.save()
