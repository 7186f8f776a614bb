"""Has Spark create and evolve Delta, Iceberg and Avro tables. Its argument is the folder of their jars."""

import json
import sys
from pathlib import Path

from pyspark.sql.types import ArrayType, IntegerType, MapType, StringType, StructField, StructType

import answers
import hive_client
import lake_answers
import spark_session

spark = spark_session.start({
    **spark_session.DELTA_AND_ICEBERG_SETTINGS,
    "spark.driver.extraClassPath": sys.argv[1] + "/*",
    "spark.sql.catalog.folders": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.folders.type": "hadoop",
    "spark.sql.catalog.folders.warehouse": str(Path.cwd() / "by_folder"),
    "spark.sql.codegen.wholeStage": False,
})
here = Path.cwd()

NESTED = """(Id int NOT NULL COMMENT 'key', SeenAt timestamp, Wall timestamp_ntz, Total decimal(12,2), Old string, Gone int,
    Customer struct<Name: string NOT NULL, Zip: string>, Items array<struct<Sku: string, Qty: int>>, Tags map<string, binary>)"""


def delta_ids(spark_type, parent=""):
    """Yields the path and id of each field in Spark's JSON of a type."""
    match spark_type:
        case {"fields": fields}:
            for field in fields:
                path = ".".join(filter(None, [parent, answers.path(field["name"])]))
                yield path, field["metadata"]["delta.columnMapping.id"]
                yield from delta_ids(field["type"], path)
        case {"elementType": element}:
            yield from delta_ids(element, parent + "[]")
        case {"valueType": value}:
            yield from delta_ids(value, parent + "{}")


def delta(table, definition, *changes, columns=None):
    lake_answers.run(spark, table, table, [*(["CREATE TABLE {} " + definition] if definition else []), *changes])
    detail = spark.sql(f"DESCRIBE DETAIL {table}").first()
    snapshot = spark._jvm.org.apache.spark.sql.delta.DeltaLog.forTable(spark._jsparkSession, detail.location).snapshot()
    metadata, protocol = snapshot.metadata(), snapshot.protocol()
    features = protocol.implicitlyAndExplicitlySupportedFeatures().toList()
    features = [features.apply(i) for i in range(features.size())]
    lake_answers.answer(
        table,
        columns or spark_session.columns_of(spark_session.declared(spark, metadata.schema())),
        [answers.path(key) for key in detail.partitionColumns],
        metadata.description(),
        "delta",
        stored_as="delta", location=detail.location, table_id=detail.id, properties=detail.properties,
        reader_features=sorted(feature.name() for feature in features if feature.isReaderWriterFeature()),
        column_ids=dict(delta_ids(json.loads(metadata.schemaString()))) if metadata.columnMappingMode().name() != "none" else None,
    )


delta("delta_evolved",
      NESTED + " USING delta PARTITIONED BY (Old) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true')",
      "ALTER TABLE {} RENAME COLUMN Old TO `New.Name`",
      "ALTER TABLE {} DROP COLUMN Gone",
      "ALTER TABLE {} ALTER COLUMN Id TYPE bigint",
      "ALTER TABLE {} ADD COLUMNS (Customer.Country string FIRST)",
      "COMMENT ON TABLE {} IS 'only in the log'")
delta("delta_lengths", "(Code char(3), Parts struct<Head: varchar(2)>, Payload variant) USING delta")
delta("delta_by_location", f"USING delta LOCATION '{here / answers.DATABASE / 'delta_evolved'}'")
MAPPED = "USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name', team = 'crm')"
delta("delta_written", "(id int, name string) " + MAPPED, "INSERT INTO {} VALUES (1, 'a')", "INSERT INTO {} VALUES (2, 'b')",
      "ALTER TABLE {} DROP COLUMN name", "ALTER TABLE {} ADD COLUMN name string", "OPTIMIZE {}", "INSERT INTO {} SELECT 1, 'a' WHERE false")
delta("delta_checkpointed", "(id int) USING delta TBLPROPERTIES (team = 'crm', 'delta.checkpointInterval' = 1, 'delta.enableInCommitTimestamps' = true)",
      "INSERT INTO {} VALUES (1)")
for checksum in (here / answers.DATABASE / "delta_checkpointed/_delta_log").glob("0*.crc"):
    checksum.unlink()
delta("delta_replaced", "(id int, name string) " + MAPPED, "REPLACE TABLE {} (name string, id int) " + MAPPED)

# Delta refuses a null in a column or a struct's field that is NOT NULL, and stores one inside an array or a map.
spark.catalog.createTable("delta_required", source="delta", schema=StructType([
    StructField("id", IntegerType(), False), StructField("s", StructType([StructField("a", IntegerType(), False)])),
    StructField("items", ArrayType(IntegerType(), False)), StructField("tags", MapType(StringType(), IntegerType(), False)),
]))
for columns, row in ("id", "NULL"), ("id, s", "1, named_struct('a', NULL)"):
    assert lake_answers.is_refused(spark, f"INSERT INTO delta_required ({columns}) VALUES ({row})", "NOT_NULL_"), row
folder = here / answers.DATABASE / "delta_required"
with lake_answers.writing("delta_required"):
    nulls = spark.sql("SELECT 1 AS id, named_struct('a', 1) AS s, array(CAST(NULL AS int)) AS items, map('k', CAST(NULL AS int)) AS tags")
    nulls.write.format("delta").mode("append").save(str(folder))
stored = spark.read.parquet(*spark.read.format("delta").load(str(folder)).inputFiles()).first()
assert (stored["items"], stored["tags"]) == ([None], {"k": None}), stored
delta("delta_required", None, columns=[
    ("id", "int not null", None), ("s", "struct<a:int not null>", None), ("items", "array<int>", None), ("tags", "map<string,int>", None)])

spark.conf.set("spark.databricks.delta.catalog.update.enabled", True)
delta("delta_synced", "(Dt date, Id int NOT NULL) USING delta PARTITIONED BY (Dt) COMMENT 'synced'")


def iceberg_ids(iceberg_type, parent=""):
    if iceberg_type.isStructType():
        for field in iceberg_type.fields().toArray():
            path = ".".join(filter(None, [parent, answers.path(field.name())]))
            yield path, field.fieldId()
            yield from iceberg_ids(field.type(), path)
    elif iceberg_type.isListType():
        yield from iceberg_ids(iceberg_type.elementType(), parent + "[]")
    elif iceberg_type.isMapType():
        yield from iceberg_ids(iceberg_type.valueType(), parent + "{}")


def iceberg(table, definition, *changes, kind="TABLE", name=None):
    name = name or f"ice.{answers.DATABASE}.{table}"
    lake_answers.run(spark, table, name, [*([f"CREATE {kind} {{}} " + definition] if definition else []), *changes])
    columns = spark_session.columns_of(spark.table(name)._jdf.schema())
    if kind == "VIEW":
        return answers.answer(table, columns, [], None, format="view", source="storage")
    loaded = spark._jvm.org.apache.iceberg.spark.Spark3Util.loadIcebergTable(spark._jsparkSession, name)
    keys = answers.iceberg_keys(
        (field.transform().toString(), loaded.schema().findColumnName(field.sourceId())) for field in loaded.spec().fields())
    lake_answers.answer(
        table, columns, keys, loaded.properties().get("comment"), "iceberg",
        stored_as="iceberg", location=loaded.location(), table_id=loaded.uuid().toString(), properties=dict(loaded.properties()),
        reader_features=[f"v{version}" for version in range(2, loaded.operations().current().formatVersion() + 1)],
        column_ids=dict(iceberg_ids(loaded.schema().asStruct())),
    )


for version in (1, 2, 3, 4):
    iceberg(f"iceberg_v{version}",
            NESTED + f" USING iceberg PARTITIONED BY (Old, days(SeenAt), bucket(16, Id)) COMMENT 'ice' TBLPROPERTIES ('format-version' = '{version}')",
            "ALTER TABLE {} RENAME COLUMN Old TO Renamed",
            "ALTER TABLE {} DROP COLUMN Gone",
            "ALTER TABLE {} ALTER COLUMN Items.element.Qty TYPE bigint",
            "ALTER TABLE {} DROP PARTITION FIELD days(SeenAt)",
            "ALTER TABLE {} ADD PARTITION FIELD truncate(4, Customer.Zip)",
            "ALTER TABLE {} ADD PARTITION FIELD hours(Wall)")
iceberg("iceberg_gzip", "(Id bigint) USING iceberg TBLPROPERTIES ('write.metadata.compression-codec' = 'gzip')",
        "ALTER TABLE {} ADD COLUMN Extra date")
iceberg("iceberg_view", "AS SELECT 1 AS Old",
        f"CREATE OR REPLACE VIEW {{}} AS SELECT Id, Customer FROM ice.{answers.DATABASE}.iceberg_v2", kind="VIEW")
iceberg("iceberg_written", "(id int, name string) USING iceberg TBLPROPERTIES (team = 'crm')",
        "INSERT INTO {} VALUES (1, 'a')", "INSERT INTO {} VALUES (2, 'b')",
        "ALTER TABLE {} DROP COLUMN name", "ALTER TABLE {} ADD COLUMN name string", "ALTER TABLE {} CREATE BRANCH audit",
        f"CALL ice.system.rewrite_data_files(table => '{answers.DATABASE}.iceberg_written', options => map('rewrite-all', 'true'))",
        "INSERT INTO {} SELECT 1, 'a' WHERE false", "/* Readers do not see this. */ INSERT INTO {}.branch_audit VALUES (3, 'c')")
iceberg("iceberg_replaced", "(id int, name string) USING iceberg", "REPLACE TABLE {} (name string, id int) USING iceberg")

# Iceberg refuses a null wherever its schema forbids one.
iceberg("iceberg_required", "(id int NOT NULL, s struct<a: int NOT NULL>, items array<struct<a: int NOT NULL>>) USING iceberg")
for row in "NULL, NULL, NULL", "1, named_struct('a', NULL), NULL", "1, NULL, array(named_struct('a', NULL))":
    assert lake_answers.is_refused(spark, f"INSERT INTO ice.{answers.DATABASE}.iceberg_required VALUES ({row})", "NOT_NULL_"), row

# Hive and Impala register a table by its folder, and its writers never tell the metastore of a commit.
spark.sql("CREATE TABLE folders.t (id int) USING iceberg")
hive_client.Client(spark).create("by_folder", [("id", "int")], hive_client.TEXT, here / "by_folder" / "t",
                                 properties={"table_type": "ICEBERG", "iceberg.catalog": "location_based_table"})
iceberg("by_folder", None, "ALTER TABLE {} ADD COLUMN extra date", "INSERT INTO {} VALUES (1, NULL)", name="folders.t")

spark.sql("CREATE TABLE avro_source (Id int, Tiny tinyint, Tags array<string>) USING avro")
spark_session.answer_from_catalog(spark, "avro_source", format="spark", source="table_properties")

answers.save()
