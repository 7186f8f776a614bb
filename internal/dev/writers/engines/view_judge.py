"""Has Spark and Trino create views, changes the tables under them, and records which views each engine still resolves.

    view_judge.py FORMAT_JARS TPCDS_JARS CORPUS

The tables are empty, so the engines do not run a view. Trino analyzes it. Spark also optimizes it, which is when it
casts a query's constants.
CORPUS may be empty. Otherwise the TPC-DS queries in it take the place of those of the same name in the jar.
"""

import concurrent.futures
import json
import logging
import pathlib
import random
import re
import sys
import typing
import zipfile

import answers
import spark_session
import tpcds_schema
import trino_session
import view_changes
from engine_errors import QueryError

FORMAT_JARS, TPCDS_JARS, CORPUS = sys.argv[1:4]
TABLES, VIEWS = "judged", answers.DATABASE
FUNCTION = "CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'"
# The kinds of view that Spark creates, and the clause that asks for each. The only other kind is trino.
# A view of the kind "lenient" is created without the ANSI rules, as every view was before Spark 4.
SPARK_KINDS = {
    "spark": "", "lenient": "", "iceberg": "", "binding": "WITH SCHEMA BINDING",
    "evolution": "WITH SCHEMA EVOLUTION", "type_evolution": "WITH SCHEMA TYPE EVOLUTION",
}


class View(typing.NamedTuple):
    name: str
    kind: str
    sql: str

    def address(self):
        return f"{'ice.' if self.kind == 'iceberg' else ''}{VIEWS}.{self.name}"


def own_views():
    _, *parts = re.split(r"^-- (\w+): ([\w ]+)\n", pathlib.Path(__file__).with_name("view_queries.sql").read_text(), flags=re.M)
    for name, kinds, sql in zip(parts[::3], parts[1::3], parts[2::3]):
        for kind in kinds.split():
            yield View(f"{kind}_{name}", kind, sql.format(tables=TABLES, views=VIEWS, kind=kind))
    for i in range(len(view_changes.TYPES)):
        for kind in "spark", "binding", "trino":
            yield View(f"{kind}_typed_{i}", kind, f"SELECT c{i} FROM typed")


def tpcds_queries(jar):
    queries = {found[1]: jar.read(found[0]).decode() for name in jar.namelist() if (found := re.fullmatch(r"tpcds/(q\w+)\.sql", name))}
    if CORPUS:
        queries |= {file.stem: file.read_text() for file in pathlib.Path(CORPUS, "tpcds").glob("q*.sql")}
    return dict(sorted(queries.items()))


def in_trino_dialect(sql):
    sql = re.sub(r"(?i)interval\s+'?(\d+)'?\s+days?", r"INTERVAL '\1' DAY", sql.replace("`", '"'))
    return re.sub(r"(?i)(?<!date )'(\d{4}-\d\d?-\d\d?)'", r"DATE '\1'", sql)


def attempt(view, statement):
    """Returns the engine's refusal of a statement, or an empty text."""
    try:
        if view.kind == "trino":
            trino.sql(statement)
        else:
            with spark_session.refusals():
                spark._jsparkSession.sql(statement).queryExecution().optimizedPlan()
    except QueryError as error:
        return str(error).splitlines()[0][:300]
    return ""


def create(view):
    """Returns the engine's refusal of a view. A TPC-DS query that gives no usable names for its columns is given some."""
    start = f"CREATE VIEW {view.address()}"
    if view.kind == "lenient":
        spark.conf.set("spark.sql.ansi.enabled", False)
    error = attempt(view, f"{start} {SPARK_KINDS.get(view.kind, '')} AS {view.sql}")
    if view.kind == "lenient":
        spark.conf.unset("spark.sql.ansi.enabled")
    if not error or "_tpcds_" not in view.name:
        return error
    count = len(spark.sql(queries[view.name.rpartition("_")[2]]).columns)
    names = ", ".join(f"c{i}" for i in range(count))
    if view.kind == "trino":
        return attempt(view, f"{start} AS SELECT * FROM ({view.sql}\n) AS t ({names})")
    return attempt(view, f"{start} ({names}) AS {view.sql}")


def analyze(view):
    if view.kind == "trino":
        return {"error": attempt(view, f"EXPLAIN (TYPE VALIDATE) SELECT * FROM {view.address()}")}
    query = f"SELECT * FROM {view.address()}"
    answer = {"error": attempt(view, query)}
    if "evolution" in view.kind and not answer["error"]:
        answer["schema"] = spark._jsparkSession.sql(query).schema().catalogString()
    return answer


def in_both_engines(work, views):
    """Does some work for each view, in order within each engine, and returns the results by name."""
    lists = [[view for view in views if (view.kind == "trino") == is_trino] for is_trino in (False, True)]
    other = pool.submit(lambda: {view.name: work(view) for view in lists[1]})
    return {view.name: work(view) for view in lists[0]} | other.result()


def set_table(name, columns):
    if current.get(name) == columns:
        return
    spark.sql(f"DROP TABLE IF EXISTS {name}")
    if columns:
        spark.sql(f"CREATE TABLE {name} ({', '.join(f'`{column}` {text}' for column, text in columns)}) STORED AS parquet")
    current[name] = columns


def words_of(view):
    """Returns the words in a view and in the views under it. A * among them is one that may select columns."""
    words = set(re.findall(r"\w+", view.sql.lower()))
    if re.search(r"(?i)(select|distinct|,|\.|hash\()\s*\*|\bnatural\b|^table\b", view.sql):
        words.add("*")
    return words.union(*(view_words[word] for word in words if word in view_words))


def is_affected(view, change):
    words = view_words[view.name]
    return change.table in words and (change.names is None or "*" in words or change.names & words)


def judge(changes, asked=None, **facts):
    """Records a round. A view is not asked about if it can use none of the changed columns."""
    changed = {change.table: change.columns for change in changes}
    for name, columns in (tables | changed).items():
        set_table(name, columns)
    asked = asked or [view for view in views if any(is_affected(view, change) for change in changes)]
    description = "; ".join(change.description for change in changes)
    print(f"Asking about {len(asked)} views after: {description}", flush=True)
    rounds.append({"description": description, "tables": changed, "answers": in_both_engines(analyze, asked), **facts})


def judge_all(seeded):
    judge([], asked=views, description="no change")
    for change in view_changes.each_change(seeded, view_changes.TABLES):
        judge([change])
    for text in view_changes.TYPES:
        judge([view_changes.Change(f"typed: retype to {text}", "typed", [(name, text) for name, _ in tables["typed"]], None)])
    spark.sql("DROP FUNCTION shout")
    judge([], asked=[view for view in views if "shout" in view_words[view.name]], description="shout: drop", function_dropped=True)
    spark.sql(FUNCTION)

    used = set().union(*(view_words[f"spark_tpcds_{name}"] for name in queries))
    for make in [view_changes.remove] * 8 + [view_changes.retype] * 8:
        judge(view_changes.some_changes(seeded, tpcds, used, 5, make))
    for table in seeded.sample(sorted(tpcds), 3):
        judge([view_changes.drop(table)])
    judge([view_changes.add(seeded, "store", tpcds["store"], ("d_moy", "int"))])


with zipfile.ZipFile(next(pathlib.Path(TPCDS_JARS).glob("*.jar"))) as tpcds_jar:
    queries, tpcds = tpcds_queries(tpcds_jar), tpcds_schema.read_tables(tpcds_jar)

with trino_session.start(answers.METASTORE, TABLES, {"hive": trino_session.CATALOGS["hive"]}) as trino, \
        concurrent.futures.ThreadPoolExecutor(1) as pool:
    spark = spark_session.start({
        **spark_session.ICEBERG_SETTINGS,
        "spark.driver.extraClassPath": str(next(pathlib.Path(FORMAT_JARS).glob("iceberg-*.jar"))),
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.legacy.allowAutoGeneratedAliasForView": True,  # Some TPC-DS queries leave a column unnamed.
    })
    logging.getLogger("SQLQueryContextLogger").disabled = True  # It would print a stack trace for each refusal.
    spark.sql(f"CREATE DATABASE {TABLES}")
    spark.sql(f"USE {TABLES}")
    spark.sql(FUNCTION)

    current, rounds, view_words = {}, [], {}
    tables = view_changes.TABLES | tpcds | {"typed": [(f"c{i}", text) for i, text in enumerate(view_changes.TYPES)]}
    for table_name, table_columns in tables.items():
        set_table(table_name, table_columns)
    views = [*own_views(), *(View(f"spark_tpcds_{name}", "spark", sql) for name, sql in queries.items()),
             *(View(f"trino_tpcds_{name}", "trino", in_trino_dialect(sql)) for name, sql in queries.items())]
    refused = {name: error for name, error in in_both_engines(create, views).items() if error}
    for each in views:
        view_words[each.name] = words_of(each)
    views = [view for view in views if view.name not in refused]

    judge_all(random.Random(20270104))
    functions = [row[0] for row in spark.sql("SHOW SYSTEM FUNCTIONS").collect()]

for each in views:
    answers.answer(each.name, [], [], "", format="view")
answers.save()
pathlib.Path("rounds.json").write_text(json.dumps({
    "database": TABLES, "tables": tables, "refused": refused, "rounds": rounds, "spark_functions": functions,
}))
