"""Has Spark create and evolve Paimon tables in a Hive catalog. Its argument is the folder of Paimon's jar."""

import json
import sys
from pathlib import Path

import answers
import lake_answers
import spark_session

CATALOG = {
    "": "org.apache.paimon.spark.SparkCatalog", ".metastore": "hive", ".uri": answers.METASTORE,
    ".warehouse": f"file:{Path.cwd()}", ".cache-enabled": False,
}
spark = spark_session.start({
    "spark.driver.extraClassPath": sys.argv[1] + "/*",
    "spark.sql.extensions": "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions",
    "spark.sql.codegen.wholeStage": False,
    **{f"spark.sql.catalog.{catalog}{key}": value for catalog in ("paimon", "by_property") for key, value in CATALOG.items()},
    "spark.sql.catalog.by_property.location-in-properties": True,
})
paimon = spark._jvm.org.apache.paimon


def sql(table, *statements, catalog="paimon"):
    lake_answers.run(spark, table, f"{catalog}.{answers.DATABASE}.{table}", statements)


def own_catalog(catalog="paimon"):
    return spark._jsparkSession.sessionState().catalogManager().catalog(catalog).paimonCatalog()


def select_rows(table):
    name = f"paimon.{answers.DATABASE}.{table}"
    spark.catalog.refreshTable(name)
    return sorted(map(str, spark.table(name).collect()))


def run_observed(table, statements):
    """Returns the name of the timed block of the last statement after which Spark read other rows."""
    rows, last_write = [], None
    for index, statement in enumerate(statements):
        with lake_answers.writing(f"{table}/{index}"):
            spark.sql(statement.replace("{}", f"{answers.DATABASE}.{table}"))
        previous_rows, rows = rows, select_rows(table)
        if rows != previous_rows:
            last_write = f"{table}/{index}"
    return last_write


def field_ids(data_type, parent=""):
    match data_type.getTypeRoot().name():
        case "ROW":
            for field in data_type.getFields():
                path = ".".join(filter(None, [parent, answers.path(field.name())]))
                yield path, field.id()
                yield from field_ids(field.type(), path)
        case "ARRAY":
            yield from field_ids(data_type.getElementType(), parent + "[]")
        case "MAP":
            yield from field_ids(data_type.getValueType(), parent + "{}")


def answer(table, catalog="paimon", finer=None, **facts):
    """Records Spark's columns. Where Spark has no type for one of Paimon's, finer gives the type in its place."""
    loaded = own_catalog(catalog).getTable(paimon.catalog.Identifier.create(answers.DATABASE, table))
    columns = spark_session.columns_of(spark.table(f"{catalog}.{answers.DATABASE}.{table}")._jdf.schema())
    columns = [(name, (finer or {}).get(name, lake_answers.nullable_inside(text)), doc) for name, text, doc in columns]
    options = {key: value for key, value in loaded.options().items() if key != "path"}
    lake_answers.answer(table, columns, list(loaded.partitionKeys()), loaded.comment().orElse(None), "paimon", stored_as="paimon",
                        location=loaded.location().toString(), column_ids=dict(field_ids(loaded.rowType())), properties=options,
                        table_id=str(paimon.schema.SchemaManager(loaded.fileIO(), loaded.location()).schema(0).timeMillis()), **facts)


sql("no_commits", """CREATE TABLE {} (id bigint COMMENT 'цена, "quoted"', region string, flag boolean, tiny tinyint, small smallint, qty int NOT NULL,
    ratio float, total decimal(12,2), bytes binary, day date, seen timestamp, wall timestamp_ntz, customer struct<name: string NOT NULL, zip: string>,
    items array<struct<sku: string, qty: int>>, tags map<string, struct<score: double>>)
    PARTITIONED BY (region) COMMENT 'typed' TBLPROPERTIES ('primary-key' = 'id,region', bucket = 1, team = 'crm')""")
answer("no_commits")

# Twelve schema files put schema-9 after schema-11 in a listing.
sql("evolved", """CREATE TABLE {} (id int, old int, name string, dt string) PARTITIONED BY (dt)
    TBLPROPERTIES ('primary-key' = 'id,dt', bucket = 1, 'metastore.partitioned-table' = true)""",
    "INSERT INTO {} VALUES (1, 1, 'a', 'x')", "INSERT INTO {} VALUES (1, 2, 'a', 'x')",
    "ALTER TABLE {} DROP COLUMN name", "ALTER TABLE {} ADD COLUMN name string", "ALTER TABLE {} RENAME COLUMN old TO renamed",
    "ALTER TABLE {} ALTER COLUMN renamed TYPE bigint", *(f"ALTER TABLE {{}} ADD COLUMN c{i} int" for i in range(7)),
    f"CALL paimon.sys.compact(table => '{answers.DATABASE}.evolved')", "ANALYZE TABLE {} COMPUTE STATISTICS")
answer("evolved", replaced_columns=["name"])

sql("by_property", "CREATE TABLE {} (id int)", "INSERT INTO {} VALUES (1)", "INSERT OVERWRITE {} VALUES (2)", catalog="by_property")
answer("by_property", catalog="by_property")

# The kind of a commit and its count of records do not say whether rows changed.
COLUMNS = "(id int, name string, seen timestamp, total decimal(30,2), dt string)"
ROWS = ["(1, 'a name that is long', timestamp'2024-01-01', 1, 'x')", "(2, 'b', timestamp'2024-01-02', NULL, 'x')"]
INSERTS = [f"INSERT INTO paimon.{{}} VALUES {row}" for row in ROWS]
OVERWRITE = "INSERT OVERWRITE paimon.{} VALUES " + ", ".join(ROWS)
BRANCH = ["CALL paimon.sys.create_branch('{}', 'stream')", "ALTER TABLE paimon.{} SET TBLPROPERTIES ('scan.fallback-branch' = 'stream')", INSERTS[0]]
BRANCH_INSERT = f"INSERT INTO paimon.{answers.DATABASE}.`%s$branch_stream` VALUES (3, 'c', NULL, NULL, 'y')"
DELETION_VECTORS = "TBLPROPERTIES ('deletion-vectors.enabled' = true"
for table, clauses, statements in (
    ("sort_compacted", "", [*INSERTS, "CALL paimon.sys.compact(table => '{}', order_strategy => 'zorder', order_by => 'id,name')"]),
    ("other_text", "", [*INSERTS, OVERWRITE.replace("is long", "is LONG").replace("a name", "a NAME")]),
    ("other_time", "", [*INSERTS, OVERWRITE.replace("01-02", "01-03")]),
    ("updated", "", [OVERWRITE, "UPDATE paimon.{} SET name = 'c' WHERE id = 2"]),
    ("deleted_by_vector", DELETION_VECTORS + ")", [OVERWRITE, "DELETE FROM paimon.{} WHERE id = 2"]),
    ("fallback", "PARTITIONED BY (dt)", [*BRANCH, BRANCH_INSERT % "fallback"]),
    ("fallback_hidden", "", [*BRANCH, BRANCH_INSERT % "fallback_hidden"]),
    ("uncompacted", DELETION_VECTORS + ", 'primary-key' = 'id', bucket = 1)",
     [INSERTS[0], "ALTER TABLE paimon.{} SET TBLPROPERTIES ('write-only' = true)", INSERTS[1]]),
):
    sql(table, f"CREATE TABLE {{}} {COLUMNS} {clauses}")
    answer(table, written_as=run_observed(table, statements))

# A column that is replaced before the first write loses no values.
sql("replayed", "CREATE TABLE {} (id int, name string)", "ALTER TABLE {} DROP COLUMN name", "ALTER TABLE {} ADD COLUMN name string",
    "INSERT INTO {} VALUES (1, 'a')")
answer("replayed")

# Paimon refuses a null in a column that is NOT NULL, and stores one in such a field of a struct.
sql("null_stored", "CREATE TABLE {} (qty int NOT NULL, s struct<a: int NOT NULL>) TBLPROPERTIES ('file.format' = 'orc')",
    "INSERT INTO {} VALUES (1, named_struct('a', NULL))")
name = f"paimon.{answers.DATABASE}.null_stored"
assert lake_answers.is_refused(spark, f"INSERT INTO {name} VALUES (NULL, NULL)", "Cannot write null to non-null column")
assert spark.read.orc(f"{answers.DATABASE}/null_stored/bucket-0").first().s.a is None
answer("null_stored")

# Flink creates columns of these types, which Spark reads as coarser ones.
FINER = {
    "TIME(3)": "time(3)", "TIMESTAMP(9)": "timestamp_ns", "TIMESTAMP(9) WITH LOCAL TIME ZONE": "timestamptz_ns",
    "BINARY(4)": "fixed(4)", "VARCHAR(5)": "varchar(5)", "CHAR(2)": "char(2)",
}
types = [*FINER, "TIMESTAMP(3)", "TIMESTAMP(3) WITH LOCAL TIME ZONE", "VARBINARY(9)", {"type": "MULTISET NOT NULL", "element": "STRING"}]
schema = paimon.schema.Schema.newBuilder()
for i, data_type in enumerate(types):
    schema.column(f"c{i}", paimon.utils.JsonSerdeUtil.fromJson(json.dumps(data_type), spark._jvm.java.lang.Class.forName("org.apache.paimon.types.DataType")))
own_catalog().createTable(paimon.catalog.Identifier.create(answers.DATABASE, "flink_types"), schema.build(), False)
answer("flink_types", finer={f"c{i}": text for i, text in enumerate(FINER.values())})

answers.save()
