"""Has Spark write, compact and rebuild Delta and Iceberg tables, and records their live files. Its argument is the directory of their jars."""

import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

import answers
import lake_answers
import spark_session

spark = spark_session.start({
    **spark_session.DELTA_AND_ICEBERG_SETTINGS,
    "spark.driver.extraClassPath": sys.argv[1] + "/*",
    "spark.sql.codegen.wholeStage": False,
})
COLUMNS = "(id int, name string, dt string)"
REPLACE_NAME = ["ALTER TABLE {} DROP COLUMN name", "ALTER TABLE {} ADD COLUMN name string"]


def insert(*ids, dt="x"):
    return "INSERT INTO {} (id, name, dt) VALUES " + ", ".join(f"({row_id}, 'a', '{dt}')" for row_id in ids)


def record(table_format, table, clauses, *statements):
    """Records the files that Spark reads. A column counts as replaced if Spark no longer reads the values that were written to it."""
    table = f"{table_format}_{table}"
    name = table if table_format == "delta" else f"ice.{answers.DATABASE}.{table}"
    create = clauses if clauses.startswith("SHALLOW") else f"{COLUMNS} USING {table_format} {clauses}"
    lake_answers.run(spark, table, name, ["CREATE TABLE {} " + create, *statements])
    if table_format == "delta":
        files = {unquote(urlparse(row[0]).path) for row in spark.table(name).select("_metadata.file_path").collect()}
    else:
        files = [row.file_path.removeprefix("file:") for row in spark.table(name + ".data_files").collect()]
    assert all(Path(file).is_file() for file in files), files
    is_replaced = REPLACE_NAME[0] in statements and spark.table(name).where("name IS NULL").count() > 0
    lake_answers.answer(table, [], [], None, table_format, live_files=sorted(files), replaced_columns=["name"] * is_replaced)


MAPPING = "TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
CHECKPOINTS = "'delta.checkpointInterval' = 3"
record("delta", "escaped", f"PARTITIONED BY (dt) TBLPROPERTIES ({CHECKPOINTS})",
       insert(1, dt="a b+c%20:é"), insert(2), insert(3, dt="y"), "DELETE FROM {} WHERE dt = 'x'")
record("delta", "sidecars", f"TBLPROPERTIES ({CHECKPOINTS}, 'delta.checkpointPolicy' = 'v2', 'delta.enableDeletionVectors' = true)",
       insert(1, 2), insert(3, 4), "DELETE FROM {} WHERE id = 1", "DELETE FROM {} WHERE id = 3")
record("delta", "clone", "SHALLOW CLONE delta_escaped")
record("delta", "replaced", MAPPING, insert(1), insert(2), "OPTIMIZE {}", *REPLACE_NAME)
record("delta", "replayed", MAPPING, *REPLACE_NAME, insert(1))

record("delta", "moved", f"LOCATION '{Path.cwd()}/first'", insert(1))
spark.sql(f"CREATE TABLE delta.`{Path.cwd()}/second` {COLUMNS} USING delta")
spark.sql(f"ALTER TABLE delta_moved SET LOCATION '{Path.cwd()}/second'")
assert spark.table("delta_moved").count() == 0
lake_answers.answer("delta_moved", [], [], None, "delta", written_as="second", location=f"{Path.cwd()}/second")

for version in 1, 2, 3, 4:
    delete_mode = "copy-on-write" if version == 1 else "merge-on-read"
    record("iceberg", f"v{version}", f"PARTITIONED BY (dt) TBLPROPERTIES ('format-version' = {version}, 'write.delete.mode' = '{delete_mode}')",
           insert(1, 2, dt="a b+c%20:é"), insert(3), insert(4, dt="y"), "DELETE FROM {} WHERE dt = 'x'", "DELETE FROM {} WHERE id = 1")
record("iceberg", "replaced", "", insert(1), insert(2),
       f"CALL ice.system.rewrite_data_files(table => '{answers.DATABASE}.iceberg_replaced', options => map('rewrite-all', 'true'))", *REPLACE_NAME)
record("iceberg", "replayed", "", *REPLACE_NAME, insert(1))
record("iceberg", "empty", "")

answers.save()
