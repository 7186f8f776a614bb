"""Has Flink keep tables and views in the metastore.

Its arguments are the Java agent that keeps servers on loopback, and the folders of Flink's jars and of Hive's.
"""

import os
import sys
from pathlib import Path

from py4j.java_gateway import JavaGateway

import answers
import lake_answers
from jvm import JVM_OPTIONS


def start(jars):
    """Returns a JVM and a Flink session in it."""
    jvm = JavaGateway.launch_gateway(
        classpath=os.pathsep.join(map(str, jars)),
        javaopts=[*JVM_OPTIONS, "-javaagent:" + sys.argv[1],
                  *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in ("net", "util", "lang"))],
        redirect_stderr=sys.stderr,
        die_on_exit=True,
    ).jvm
    api = jvm.org.apache.flink.table.api
    return jvm, api.TableEnvironment.create(api.EnvironmentSettings.inStreamingMode())


FLINK_JARS = sorted(Path(sys.argv[2]).glob("*.jar"))
jvm, session = start([*FLINK_JARS, Path(sys.argv[3]) / "*"])
flink = jvm.org.apache.flink.table

settings = jvm.org.apache.hadoop.hive.conf.HiveConf()
settings.set("hive.metastore.uris", answers.METASTORE)
catalog = flink.catalog.hive.HiveCatalog("hive", answers.DATABASE, settings, "2.3.10")
session.registerCatalog("hive", catalog)
session.useCatalog("hive")

UNLIMITED = 2**31 - 1
WORDS = {"INTEGER": "int", "VARBINARY": "binary", "INTERVAL_YEAR_MONTH": "interval_year_month", "INTERVAL_DAY_TIME": "interval_day_time"}


def type_text(logical):
    """Prints one of the types that Flink resolved. Nothing is `not null`: see the table null_read."""
    children = [type_text(child) for child in logical.getChildren()]
    match root := logical.getTypeRoot().name():
        case "ROW":
            return answers.struct((name, text, None) for name, text in zip(logical.getFieldNames(), children))
        case "ARRAY" | "MAP":
            return f"{root.lower()}<{','.join(children)}>"
        case "MULTISET":
            return f"map<{children[0]},int>"
        case "CHAR" | "VARCHAR":
            return "string" if logical.getLength() == UNLIMITED else f"{root.lower()}({logical.getLength()})"
        case "BINARY":
            return f"fixed({logical.getLength()})"
        case "DECIMAL":
            return f"decimal({logical.getPrecision()},{logical.getScale()})"
        case "TIME_WITHOUT_TIME_ZONE":
            return f"time({logical.getPrecision()})"
        case "TIMESTAMP_WITHOUT_TIME_ZONE":
            return "timestamp_ns" if logical.getPrecision() > 6 else "timestamp_ntz"
        case "TIMESTAMP_WITH_LOCAL_TIME_ZONE":
            return "timestamptz_ns" if logical.getPrecision() > 6 else "timestamp"
    return WORDS.get(root, root.lower())


def answer(table, **facts):
    """Records what Flink reads back from the metastore."""
    stored = catalog.getTable(flink.catalog.ObjectPath(answers.DATABASE, table))
    is_view = stored.getTableKind().name() == "VIEW"
    columns = [
        (column.getName(), type_text(column.getDataType().getLogicalType()), column.getComment().orElse(None))
        for column in getattr(session, "from")(table).getResolvedSchema().getColumns()
    ]
    keys = [] if is_view else [answers.path(key) for key in stored.getPartitionKeys()]
    lake_answers.answer(table, columns, keys, stored.getComment(), "view" if is_view else "flink", source="table_properties", **facts)


session.executeSql("""CREATE TABLE topic (
    Id bigint NOT NULL COMMENT 'цена, "quoted"', Flag boolean, Tiny tinyint, Small smallint, Qty int, Ratio float, Score double, `a.b c` varchar(5),
    Code char(2), Digest binary(3), Few varbinary(4), Many bytes, Total decimal(12,2), Born date, Opens time, Wall timestamp(3), Fine timestamp(9),
    Seen timestamp_ltz(3), Exact timestamp_ltz(9), Counts multiset<string>, Items array<int NOT NULL>,
    Tags map<string, row<`x``y` int NOT NULL, `Zip, <code>` array<row<z string>>>>, Region string,
    Twice AS Id * 2, Arrived AS proctime(), Wait AS interval '1' day, Term AS interval '1' year, Place bigint METADATA FROM 'offset' VIRTUAL,
    WATERMARK FOR Wall AS Wall, PRIMARY KEY (Id) NOT ENFORCED
) COMMENT 'every type' PARTITIONED BY (Region, Qty) WITH ('connector' = 'kafka')""")
answer("topic", stored_as="kafka")

# Flink's catalog only describes data that others write, so NOT NULL keeps no null out of it.
folder = Path.cwd() / "null_read"
folder.mkdir()
(folder / "rows.csv").write_text("null,a\n1,b\n")
definition = f"""CREATE TABLE null_read (id int NOT NULL, name string, PRIMARY KEY (id) NOT ENFORCED)
    WITH ('connector' = 'filesystem', 'path' = 'file:{folder}', 'format' = 'csv', 'csv.null-literal' = 'null')"""
session.executeSql(definition)
# With Hive's connector on its class path, Flink needs the jars of its SQL gateway to run any query.
_, reader = start(jar for jar in FLINK_JARS if "hive" not in jar.name)
reader.executeSql(definition)
# By default the job would fail when the null reached its sink. This setting drops only such rows.
reader.getConfig().set("table.exec.sink.not-null-enforcer", "DROP")
for column, values in ("name", ["a", "b"]), ("id", [1]):
    rows = iter(reader.executeSql(f"SELECT {column} FROM null_read").collect().next, None)
    assert [row.getField(0) for row in rows] == values, column
answer("null_read", stored_as="csv", location=str(folder))

session.executeSql("CREATE TABLE altered (id int, gone string) WITH ('connector' = 'datagen')")
for change in "DROP gone", "ADD (extra date FIRST)", "MODIFY id bigint", "RENAME extra TO added":
    session.executeSql("ALTER TABLE altered " + change)
answer("altered", stored_as="datagen")

session.executeSql("CREATE VIEW renamed (Num, Label) COMMENT 'a view' AS SELECT id, 'text' FROM altered")
answer("renamed")

# Up to version 1.12 Flink wrote the schema under another prefix, which it still reads.
client = jvm.org.apache.hadoop.hive.metastore.HiveMetaStoreClient(settings)
stored = client.getTable(answers.DATABASE, "altered")
stored.setTableName("old_prefix")
stored.getSd().unsetLocation()
parameters = {key.replace("flink.schema.", "flink.generic.table.schema."): value for key, value in stored.getParameters().items()}
stored.getParameters().clear()
stored.getParameters().update(parameters, is_generic="true")
client.createTable(stored)
answer("old_prefix", stored_as="datagen")

answers.save()
