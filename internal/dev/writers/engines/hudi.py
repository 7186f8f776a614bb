"""Has Spark create and evolve Hudi tables, mostly without telling the metastore. Its argument is the folder of Hudi's jar."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path

import answers
import lake_answers
import spark_session

spark = spark_session.start({
    "spark.driver.extraClassPath": sys.argv[1] + "/*",
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.sql.extensions": "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
    "spark.sql.codegen.wholeStage": False,
    "spark.default.parallelism": 1,
})
# Hudi's index of files is slow to write, and its timeline server would listen on every interface.
SETTINGS = {"hoodie.metadata.enable": "false", "hoodie.embed.timeline.server": "false", "hoodie.write.markers.type": "direct"}
for setting in SETTINGS.items():
    spark.conf.set(*setting)
WRITE = "hoodie.datasource.write."
here = Path.cwd() / answers.DATABASE


def sql(table, *statements):
    lake_answers.run(spark, table, table, statements)


def write(table, query, options=None, sync=False, read_optimized=False):
    """Appends by path, as a job does. Without sync, the metastore hears nothing of it. The table's _ro view shows the rows if read_optimized is set."""
    options = {**SETTINGS, "hoodie.table.name": table, WRITE + "recordkey.field": "id", **(options or {})}
    if sync:
        options["hoodie.datasource.meta.sync.enable"] = "true"
        for key, value in ("mode", "hms"), ("metastore.uris", answers.METASTORE), ("database", answers.DATABASE), ("table", table):
            options["hoodie.datasource.hive_sync." + key] = value
    with lake_answers.writing(table), lake_answers.writing(table + "_ro") if read_optimized else nullcontext():
        spark.sql(query).write.format("hudi").options(**options).mode("append").save(str(here / table))


def select_amounts(table):
    spark.catalog.refreshTable(table)
    return sorted(row.amount for row in spark.table(table).select("amount").collect())


def answer(table, folder=None, comment=None, **facts):
    """Records the columns that a query by name gets, and the partition fields of Hudi's own client."""
    location = str(here / (folder or table))
    hudi = spark._jvm.org.apache.hudi
    storage = hudi.hadoop.fs.HadoopFSUtils.getStorageConf(spark._jsc.hadoopConfiguration())
    config = hudi.common.table.HoodieTableMetaClient.builder().setConf(storage).setBasePath(location).build().getTableConfig()
    keys = list(config.getPartitionFields().get()) if config.getPartitionFields().isPresent() else []
    spark.catalog.refreshTable(table)
    lake_answers.answer(table, spark_session.columns_of(spark.table(table)._jdf.schema()), keys, comment, "hudi",
                        written_as=None if table.endswith("_ro") else folder,
                        stored_as="hudi", location=location, properties={"hoodie.table.type": config.getTableType().name()}, **facts)


sql("drifted", "CREATE TABLE {} (id bigint, amount int) USING hudi TBLPROPERTIES (primaryKey = 'id')", "INSERT INTO {} VALUES (1, 1)")
write("drifted", "SELECT 2L AS id, 5000000000L AS amount")
assert spark.sql("SELECT max(amount) FROM drifted").first()[0] == 5000000000
answer("drifted")

TYPES = """(Id bigint NOT NULL COMMENT 'цена, "quoted"', Region string, Tiny tinyint, Qty int NOT NULL, Ratio float, Total decimal(12,2),
    Bytes binary, Day date, SeenAt timestamp, Code char(3), Customer struct<Name: string NOT NULL, Zip: string>,
    Items array<struct<Sku: string, Qty: int>>, Tags map<string, double>)
    USING hudi PARTITIONED BY (Region) COMMENT 'typed' TBLPROPERTIES (primaryKey = 'Id')"""
sql("no_commits", "CREATE TABLE {} " + TYPES)
answer("no_commits", comment="typed")

# The first INSERT makes the columns optional in the timeline. From then on NOT NULL in the metastore stops no null.
sql("null_stored", "CREATE TABLE {} " + TYPES,
    *(f"INSERT INTO {{}} (Id, Region, Qty, Customer) VALUES ({row}, named_struct('Name', 'n', 'Zip', 'z'))" for row in ("1, 'a', 1", "2, 'a', NULL")),
    "ALTER TABLE {} ADD COLUMNS (Extra string COMMENT 'later')")
assert spark.sql("SELECT Qty FROM null_stored WHERE Id = 2").first()[0] is None
answer("null_stored", comment="typed")

for version in 6, 8, 9:
    for kind, suffixes in ("COPY_ON_WRITE", [""]), ("MERGE_ON_READ", ["", "_ro", "_rt"]):
        table = f"v{version}_{kind.lower()}"
        options = {"hoodie.write.table.version": str(version), WRITE + "table.type": kind, WRITE + "partitionpath.field": "Region"}
        write(table, "SELECT 'a' AS Region, 1L AS id, 1 AS amount, timestamp_ntz'2024-01-01' AS Wall", options, sync=True, read_optimized=True)
        write(table, "SELECT 'a' AS Region, 1L AS id, 2L AS amount, timestamp_ntz'2024-01-01' AS Wall, CAST(NULL AS string) AS extra", options)
        if "_ro" in suffixes:
            assert (select_amounts(table + "_ro"), select_amounts(table + "_rt")) == ([1], [2]), table
        for suffix in suffixes:
            answer(table + suffix, folder=table)

for table, query, options in (
    ("no_meta_fields", "SELECT 1L AS id", {"hoodie.populate.meta.fields": "false", WRITE + "operation": "bulk_insert"}),
    ("change_log", "SELECT 1L AS id", {"hoodie.allow.operation.metadata.field": "true"}),
    ("keys_dropped", "SELECT 7 AS p, 1L AS id", {WRITE + "drop.partition.columns": "true", WRITE + "partitionpath.field": "p"}),
    ("two_keys", "SELECT 7 AS b, 1L AS id, 'x' AS a", {WRITE + "partitionpath.field": "a,b"}),
    ("in_utc", "SELECT 1L AS id", {"hoodie.table.timeline.timezone": "UTC"}),
    *((f"keyed_by_{name}", f"SELECT {value} AS ts, 1L AS id", {
        WRITE + "keygenerator.class": "org.apache.hudi.keygen.TimestampBasedKeyGenerator", WRITE + "partitionpath.field": "ts",
        "hoodie.keygen.timebased.timestamp.type": "SCALAR", "hoodie.keygen.timebased.timestamp.scalar.time.unit": unit,
        "hoodie.keygen.timebased.output.dateformat": "yyyy-MM-dd",
    }) for name, value, unit in (("count", "1700000000L", "seconds"), ("time", "timestamp'2024-01-01'", "microseconds"))),
):
    write(table, query, options, sync=True)
    answer(table)

sql("serviced", "CREATE TABLE {} (id int, v int) USING hudi TBLPROPERTIES (primaryKey = 'id', type = 'mor', hoodie.compact.inline.max.delta.commits = 1)",
    "INSERT INTO {} VALUES (1, 1)", "UPDATE {} SET v = 2", "CALL run_compaction(op => 'scheduleandexecute', table => '{}')",
    "CALL run_clustering(table => '{}')", "INSERT INTO {} SELECT 1, 1 WHERE false")
assert list((here / "serviced/.hoodie/timeline").glob("*_*.commit")), "there was no compaction"
answer("serviced")

# A compaction shows the read-optimized view the upsert before it, and not the one after it.
MERGE_ON_READ = {WRITE + "table.type": "MERGE_ON_READ", "hoodie.compact.inline": "false"}
write("compacted", "SELECT 1L AS id, 1 AS amount", MERGE_ON_READ, sync=True)
write("compacted", "SELECT 1L AS id, 2 AS amount", MERGE_ON_READ, read_optimized=True)
sql("compacted", "CALL run_compaction(op => 'scheduleandexecute', table => '{}', options => 'hoodie.compact.inline.max.delta.commits=1')")
write("compacted", "SELECT 1L AS id, 3 AS amount", MERGE_ON_READ)
assert (select_amounts("compacted_ro"), select_amounts("compacted_rt")) == ([2], [3])
answer("compacted_ro", folder="compacted")
answer("compacted_rt", folder="compacted")

# Removing the write that added a column leaves a clustering commit that is newer than the last write, and has another schema.
write("clustered", "SELECT 1L AS id", sync=True)
timeline = here / "clustered/.hoodie/timeline"
earlier_files = set(timeline.iterdir())
later_rows = spark.sql("SELECT 2L AS id, CAST(NULL AS int) AS extra")
later_rows.write.format("hudi").options(**SETTINGS, **{"hoodie.table.name": "clustered"}).mode("append").save(str(here / "clustered"))
removed_files = set(timeline.iterdir()) - earlier_files
sql("clustered", "CALL run_clustering(table => '{}')")
assert list(timeline.glob("*_*.replacecommit")), "there was no clustering"
for file in removed_files:
    file.unlink(missing_ok=True)
answer("clustered")

sql("overwritten", "CREATE TABLE {} (id int) USING hudi TBLPROPERTIES (primaryKey = 'id')", "INSERT INTO {} VALUES (1)")
write("overwritten", "SELECT 2 AS id, CAST(NULL AS date) AS day", {WRITE + "operation": "insert_overwrite_table"})
answer("overwritten")

ARCHIVING = {"hoodie.keep.min.commits": "2", "hoodie.keep.max.commits": "3", "hoodie.clean.commits.retained": "1", "hoodie.commits.archival.batch": "1"}
for count in range(5):
    write("archived", "SELECT 1L AS id" + ", CAST(NULL AS int) AS later" * (count > 0), ARCHIVING, sync=count == 0)
assert list((here / "archived/.hoodie/timeline/history").glob("*.parquet")), "nothing was archived"
answer("archived")

# Spark SQL cannot declare most of Avro's types, so they are put in the schema that an empty table was created with.
AVRO_TYPES = [
    "null", ["string"], ["int", "long"], ["null", "float", "double"], ["null", "int", "string"],
    {"type": "enum", "name": "State", "symbols": ["NEW"]}, {"type": "fixed", "name": "Digest", "size": 4},
    {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 1}, {"type": "string", "logicalType": "varchar", "maxLength": 3},
    {"type": "string", "logicalType": "uuid"}, {"type": "int", "logicalType": "time-millis"}, {"type": "long", "logicalType": "time-micros"},
    *({"type": "long", "logicalType": f"{zone}timestamp-{unit}"} for zone in ("", "local-") for unit in ("millis", "micros", "nanos")),
]
sql("avro_types", "CREATE TABLE {} (id int) USING hudi")
record = {"type": "record", "name": "r", "fields": [{"name": f"c{i}", "type": avro_type} for i, avro_type in enumerate(AVRO_TYPES)]}
with open(here / "avro_types/.hoodie/hoodie.properties", "a", encoding="ascii") as properties:
    print("hoodie.table.create.schema=" + json.dumps(record), file=properties)
(here / "avro_types/.hoodie/.hoodie.properties.crc").unlink()
answer("avro_types")

for table, columns in ("variants", "Payload variant"), ("own_types", "Embedding vector(3), Image blob"):
    sql(table, f"CREATE TABLE {{}} (id int, {columns}) USING hudi")
    answer(table)

spark.conf.set("hoodie.schema.on.read.enable", "true")
spark.conf.set(WRITE + "schema.allow.auto.evolution.column.drop", "true")
sql("schema_on_read",
    """CREATE TABLE {} (id bigint, old int, gone string, w int, s struct<a: int>, items array<int>, tags map<string, binary>, total decimal(10,2),
       seen timestamp, day date, dt string) USING hudi PARTITIONED BY (dt) TBLPROPERTIES (primaryKey = 'id')""",
    "INSERT INTO {} (id, dt) VALUES (1, 'a')", "ALTER TABLE {} RENAME COLUMN old TO Renamed", "ALTER TABLE {} DROP COLUMN gone",
    "ALTER TABLE {} ALTER COLUMN w TYPE bigint", "ALTER TABLE {} ADD COLUMNS (s.b string, x int COMMENT 'second' AFTER id)")
answer("schema_on_read")

answers.save()
