"""Writes small Delta logs of every layout. Run through make_logs.sh."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

LOGS = Path(__file__).parent / "logs"


def keep(table, name, version, schema, partition_keys, checksums=False):
    """Copies a log as retention leaves it, so that the schema is only in the checkpoint."""
    source, target = Path(table, "_delta_log"), LOGS / name / "_delta_log"
    target.mkdir(parents=True)
    oldest = max((file.name[:20] for file in source.glob("*.checkpoint.*") if file.name[0] != "."), default="")
    for file in source.iterdir():
        if file.is_file() and file.name[0] != "." and file.name >= oldest and (checksums or file.suffix != ".crc"):
            shutil.copy(file, target)
    expected = {"version": version, "schema": json.loads(schema), "partition_keys": partition_keys}
    (LOGS / name / "expected.json").write_text(json.dumps(expected) + "\n")


def write_with_spark(work, jars):
    from pyspark.sql import SparkSession

    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.driver.extraClassPath", f"{jars}/*")
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.warehouse.dir", work)
        .config("spark.ui.enabled", "false")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .getOrCreate()
    )

    def write(name, properties="", settings={}, checksums=False):
        for key, value in settings.items():
            spark.conf.set(key, value)
        path = f"{work}/{name}"
        table = f"delta.`{path}`"
        spark.sql(
            f"CREATE TABLE {table} (id int NOT NULL, region string, seen timestamp_ntz, day date,"
            " lines array<struct<`Größe`: decimal(9,2)>>) USING delta PARTITIONED BY (region, day)"
            f" TBLPROPERTIES ('delta.columnMapping.mode'='name', 'delta.enableTypeWidening'='true' {properties})"
        )
        spark.sql(f"INSERT INTO {table} (id, region) VALUES (1, 'north'), (2, 'south'), (3, 'east')")
        spark.sql(f"ALTER TABLE {table} ALTER COLUMN id TYPE bigint")
        spark.sql(f"ALTER TABLE {table} RENAME COLUMN seen TO seen_at")
        log = spark._jvm.org.apache.spark.sql.delta.DeltaLog.forTable(spark._jsparkSession, path)
        log.checkpoint()
        spark.sql(f"INSERT INTO {table} (id, region) VALUES (4, 'west')")
        snapshot = log.unsafeVolatileSnapshot()
        metadata = snapshot.metadata()
        partition_keys = metadata.partitionColumns().mkString(",").split(",")
        keep(path, name, snapshot.version(), metadata.schemaString(), partition_keys, checksums)
        for key in settings:
            spark.conf.unset(key)

    v2, top_file = ", 'delta.checkpointPolicy'='v2'", "spark.databricks.delta.checkpointV2.topLevelFileFormat"
    codec = "spark.sql.parquet.compression.codec"
    write("spark-checksums", checksums=True)
    write("spark-classic")
    write("spark-multi-part", settings={"spark.databricks.delta.checkpoint.partSize": "1"})
    write("spark-v2-json", v2, {top_file: "json"})
    write("spark-v2-parquet", v2, {top_file: "parquet"})
    write("spark-zstd-v2-pages", settings={codec: "zstd", "parquet.writer.version": "v2"})
    write("spark-lz4", settings={codec: "lz4"})


def write_with_delta_rs(work):
    import pyarrow
    from deltalake import DeltaTable, write_deltalake

    rows = {"id": [1, 2], "region": ["north", "south"]}
    write_deltalake(work, pyarrow.table(rows), partition_by=["region"])
    write_deltalake(work, pyarrow.table(rows | {"tags": [["a"], []]}), mode="append", schema_mode="merge")
    DeltaTable(work).create_checkpoint()
    write_deltalake(work, pyarrow.table(rows | {"tags": [["b"], []]}), mode="append")
    table = DeltaTable(work)
    keep(work, "delta-rs", table.version(), table.schema().to_json(), table.metadata().partition_columns)


with tempfile.TemporaryDirectory() as folder:
    {"spark": write_with_spark, "delta-rs": write_with_delta_rs}[sys.argv[1]](folder, *sys.argv[2:])
