"""Starts Spark on the metastore, and asks Spark what a table looks like."""

import contextlib
import os
import sys

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import SparkSession

import answers
from engine_errors import QueryError, shows_fault
from jvm import JVM_OPTIONS

# The catalog "ice", whose Iceberg tables are in the metastore.
ICEBERG_SETTINGS = {
    "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.ice.type": "hive",
    "spark.sql.catalog.ice.uri": answers.METASTORE,
    "spark.sql.catalog.ice.cache-enabled": False,
    "spark.hadoop.iceberg.engine.hive.lock-enabled": False,
}
DELTA_AND_ICEBERG_SETTINGS = {
    **ICEBERG_SETTINGS,
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": 1,
}


def start(settings):
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = SparkSession.builder.master("local[1]").enableHiveSupport().config(map={
        "spark.driver.extraJavaOptions": " ".join(JVM_OPTIONS),
        "spark.hadoop.hive.metastore.uris": answers.METASTORE,
        "spark.sql.shuffle.partitions": 1,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "ERROR",
        **settings,
    }).getOrCreate()
    session.sql(f"USE {answers.DATABASE}")
    return session


@contextlib.contextmanager
def refusals():
    """Raises QueryError where Spark refuses what the block asks. A fault of the script, the JVM or the metastore raises something else."""
    try:
        yield
    except (CapturedException, Py4JJavaError) as error:
        # PySpark raises its own exception while it handles Java's, which alone shows every cause.
        is_captured = isinstance(error, CapturedException)
        java_trace = str(error.__context__ if is_captured else error).partition("\n: ")[2]
        if shows_fault(java_trace):
            raise RuntimeError(java_trace) from None
        raise QueryError(str(error).strip() if is_captured else java_trace) from None


def rows(session, statement):
    """Runs one statement to its end, and raises QueryError if Spark refuses it."""
    with refusals():
        return session.sql(statement).collect()


def _type_text(data_type):
    """Prints one of the JVM's types, since Python's lack some of them."""
    kind = data_type.getClass().getSimpleName().rstrip("$")
    if kind == "StructType":
        return answers.struct(columns_of(data_type))
    if kind == "ArrayType":
        return f"array<{answers.not_null(_type_text(data_type.elementType()), data_type.containsNull())}>"
    if kind == "MapType":
        values = answers.not_null(_type_text(data_type.valueType()), data_type.valueContainsNull())
        return f"map<{_type_text(data_type.keyType())},{values}>"
    if kind.endswith("UDT"):
        return _type_text(data_type.sqlType())
    return "string" if kind == "StringType" else data_type.catalogString()


def _text(option):
    return option.get() if option.isDefined() else None


def _comment(field):
    comment = _text(field.getComment())
    return None if comment == "from deserializer" else comment  # Hive's filler, which Spark passes on


def columns_of(schema):
    return [
        (field.name(), answers.not_null(_type_text(field.dataType()), field.nullable()), _comment(field))
        for field in schema.fields()
    ]


def declared(session, schema):
    """Gives char and varchar back their lengths, as DESCRIBE does."""
    return session._jvm.org.apache.spark.sql.catalyst.util.CharVarcharUtils.getRawSchema(schema)


def answer_from_catalog(session, table, **expected):
    """Records the schema in Spark's catalog. A query's differs only in taking every file column as nullable."""
    name = session._jvm.org.apache.spark.sql.catalyst.TableIdentifier(table)
    stored = session._jsparkSession.sessionState().catalog().getTableRawMetadata(name)
    keys = stored.partitionColumnNames()
    answers.answer(
        table,
        columns_of(stored.schema()),
        [answers.path(keys.apply(i)) for i in range(keys.size())],
        _text(stored.comment()),
        **expected,
    )


def metastore_client(session, more_settings=None):
    """Returns Hive's own client in Spark's JVM."""
    hive = session._jvm.org.apache.hadoop.hive
    settings = hive.conf.HiveConf()
    for key, value in {"hive.metastore.uris": answers.METASTORE, **(more_settings or {})}.items():
        settings.set(key, value)
    return hive.metastore.HiveMetaStoreClient(settings)


def alter_outside_spark(session, table, change):
    """Changes a table's column list through Hive's client, as Hive's ALTER TABLE does."""
    client = metastore_client(session)
    stored = client.getTable(answers.DATABASE, table)
    change(stored.getSd().getCols(), session._jvm.org.apache.hadoop.hive.metastore.api.FieldSchema)
    client.alter_table(answers.DATABASE, table, stored)
    client.close()
    session.catalog.refreshTable(table)
