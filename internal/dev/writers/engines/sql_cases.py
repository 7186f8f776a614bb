"""Records whether Spark and Trino still accept views, SQL functions and SQL files as their tables change.

    sql_cases.py FORMAT_JARS NEWEST_PYTHON

A statement is analyzed and not run, except where a wrong value is the only symptom. NEWEST_PYTHON has the newest Spark,
and runs sql_path.py.
"""

import json
import logging
import pathlib
import random
import re
import subprocess
import sys

import answers
import spark_session
import trino_session
import view_changes
from engine_errors import QueryError

FORMAT_JARS, NEWEST_PYTHON = sys.argv[1:3]
DIRECTORY, DATABASE = pathlib.Path(__file__).parent, answers.DATABASE
CHANGING_TABLES = {
    "orders": [("id", "bigint"), ("status", "string"), ("total", "decimal(10,2)"), ("ship", "struct<city:string,zip:int>")],
    "refunds": [("order_id", "bigint"), ("reason", "string")],
    "ledger": [("account", "bigint"), ("balance", "decimal(10,2)")],
}
TABLES = CHANGING_TABLES | {
    "points": [("pos", "struct<lat:int,lon:int>")], "pairs": [("lat", "int"), ("lon", "int")],
    "times": [("seen", "timestamp"), ("history", "array<timestamp>")],
}
# Each of these views returns the latitude 1 until two fields or columns change positions.
POSITION_CASES = {
    "spark_struct": ("SELECT pos FROM points", "pos.lat"), "trino_struct": ("SELECT pos FROM points", "pos.lat"),
    "spark_field": ("SELECT pos.lat FROM points", "lat"), "spark_star": ("SELECT * FROM pairs", "lat"),
    "spark_cast": ("SELECT CAST(pos AS struct<lat:int,lon:int>).lat AS lat FROM points", "lat"),
    "spark_union": ("SELECT p.lat FROM (SELECT named_struct('lat', 1, 'lon', 2)::struct<lat:int,lon:int> AS p UNION ALL SELECT pos FROM points)", "lat"),
}
TIME_CASES = {
    "trino_timestamp": "SELECT seen FROM times", "trino_nested_timestamp": "SELECT history FROM times",
    "trino_latest": "SELECT max(seen) AS seen FROM times", "trino_cast_timestamp": "SELECT CAST(seen AS timestamp(3)) AS seen FROM times",
}


def read_cases():
    _, *parts = re.split(r"^-- (\w+): ([\w ]+)\n", (DIRECTORY / "sql_cases.sql").read_text(), flags=re.M)
    for name, kinds, sql in zip(parts[::3], parts[1::3], parts[2::3]):
        for kind in kinds.split():
            yield f"{kind}_{name}", sql.strip().replace("{ledger}", f"{'iceberg' if 'trino' in kind else 'ice'}.{DATABASE}.ledger")


def run_statement(case, statement):
    return trino.sql(statement).rows if case.startswith("trino") else spark_session.rows(spark, statement)


def create_object(case, statement):
    """Reports whether the engine accepts the statement, and records its error otherwise."""
    try:
        run_statement(case, statement)
    except QueryError as error:
        rejected[case] = str(error).splitlines()[0][:300]
    return case not in rejected


def analyze_statement(case, statement):
    if case.startswith("trino"):
        trino.sql(f"EXPLAIN (TYPE VALIDATE) {statement}")
    elif re.match("USE|CREATE OR REPLACE TEMP", statement):
        spark_session.rows(spark, statement)
    else:
        state = spark._jsparkSession.sessionState()
        with spark_session.refusals():
            skip = spark._jvm.org.apache.spark.sql.execution.CommandExecutionMode.SKIP()
            state.executePlan(state.sqlParser().parsePlan(statement), skip).optimizedPlan()


def find_error(case):
    """Returns the engine's error for a file or a view, or an empty text."""
    try:
        if case in POSITION_CASES:
            rows = run_statement(case, f"SELECT {POSITION_CASES[case][1]} FROM {case}")
            return "" if {row[0] for row in rows} == {1} else "wrong values"
        for statement in files.get(case, f"SELECT * FROM {case}").split(";"):
            analyze_statement(case, statement.strip())
    except QueryError as error:
        return str(error).splitlines()[0][:300]
    return ""


def set_table(name, columns, is_iceberg):
    if name in current and current[name] == (columns, is_iceberg):
        return
    if name in current:
        spark.sql(f"DROP TABLE IF EXISTS {'ice.' if current[name][1] else ''}{DATABASE}.{name}")
    if columns:
        definition = f"{DATABASE}.{name} ({', '.join(f'`{column}` {text}' for column, text in columns)})"
        spark.sql(f"CREATE TABLE ice.{definition} USING iceberg" if is_iceberg else f"CREATE TABLE {definition} STORED AS parquet")
    if name in ("points", "pairs"):
        fields = ", ".join(f"{1 if field == 'lat' else 2} AS {field}" for field in re.findall("lat|lon", str(columns)))
        spark.sql(f"INSERT INTO {name} SELECT {f'struct({fields})' if name == 'points' else fields}")
    current[name] = columns, is_iceberg


def record_round(description, changed, cases, iceberg_tables=("ledger",)):
    for name, columns in (TABLES | changed).items():
        set_table(name, columns, name in iceberg_tables)
    print(description, flush=True)
    rounds.append({
        "description": description, "tables": TABLES | changed, "iceberg_tables": iceberg_tables,
        "errors": {case: find_error(case) for case in cases if case not in rejected},
    })


def read_functions():
    client = spark_session.metastore_client(spark)
    stored = [client.getFunction(DATABASE, name) for name in client.getFunctions(DATABASE, "*")]
    return [{
        "name": function.getFunctionName(), "class_name": function.getClassName(),
        "resources": [resource.getUri() for resource in function.getResourceUris()],
    } for function in stored]


all_cases = dict(read_cases())
files = {case: sql for case, sql in all_cases.items() if "_file_" in case}
functions = {case: sql for case, sql in all_cases.items() if case.startswith("function")}
views = {case: sql for case, sql in all_cases.items() if case not in files | functions}
current, rejected, rounds = {}, {}, []
path_process = subprocess.Popen([NEWEST_PYTHON, DIRECTORY / "sql_path.py"])

with trino_session.start(answers.METASTORE, DATABASE) as trino:
    # Iceberg's extension is omitted, because its parser rejects SQL functions.
    spark = spark_session.start({
        **spark_session.ICEBERG_SETTINGS,
        "spark.driver.extraClassPath": str(next(pathlib.Path(FORMAT_JARS).glob("iceberg-*.jar"))),
        "spark.sql.codegen.wholeStage": False,
    })
    logging.getLogger("SQLQueryContextLogger").disabled = True  # It would print a stack trace for each error.
    record_round("create", {}, [])
    for function_case, function_statement in functions.items():
        create_object(function_case, function_statement)
    for view_case, view_sql in (views | TIME_CASES | {case: sql for case, (sql, _) in POSITION_CASES.items()}).items():
        if create_object(view_case, f"CREATE VIEW {view_case} AS {view_sql}"):
            answers.answer(view_case, [], [], "", format="view")

    record_round("no change", {}, [*views, *files, *TIME_CASES, *POSITION_CASES])
    for change in view_changes.each_change(random.Random(20270110), CHANGING_TABLES):
        affected = [case for case, sql in (views | files).items() if change.table in sql or "function" in case]
        record_round(change.description, {change.table: change.columns}, affected)
    record_round("swap", {"points": [("pos", "struct<lon:int,lat:int>")], "pairs": [("lon", "int"), ("lat", "int")]}, POSITION_CASES)
    for time_type in "timestamp_ntz", "timestamp":
        time_columns = [("seen", time_type), ("history", f"array<{time_type}>")]
        record_round(f"times: Iceberg {time_type}", {"times": time_columns}, TIME_CASES, ("ledger", "times"))
    stored_functions = read_functions()
    spark.stop()

if path_process.wait() != 0:
    sys.exit("sql_path.py failed")
path_rounds = json.loads(pathlib.Path("path_rounds.json").read_text())
for view_case in path_rounds[0]["errors"]:
    answers.answer(view_case, [], [], "", format="view")
answers.save()
pathlib.Path("rounds.json").write_text(json.dumps({
    "files": files, "functions": stored_functions, "rejected": rejected, "rounds": rounds + path_rounds,
}))
