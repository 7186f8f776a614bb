"""Starts a real Trino on the metastore, and runs statements in it. It needs only Python's own library.

    with trino_session.start("thrift://127.0.0.1:9083", "sales") as trino:
        trino.sql("SELECT * FROM orders").rows
"""

import contextlib
import json
import pathlib
import socket
import subprocess
import tempfile
import time
import typing
import urllib.request

import metastore_pool
from engine_errors import QueryError, shows_fault
from jvm import JVM_OPTIONS

_TOOLS = pathlib.Path(__file__).resolve().parents[4] / "scripts" / "tools"
# This allows for a machine that is busy with other servers.
_START_SECONDS = 600
# By default Trino keeps finished tasks for 15 minutes and keeps polling them, which is costly after thousands of queries.
_RETENTION_OPTIONS = ["-Dtask.info.max-age=30s", "-Dquery.min-expire-age=1m"]

# The name and settings of each catalog. Nothing is cached, so that Trino sees other clients' changes.
CATALOGS = {
    "hive": {
        "connector.name": "hive",
        "hive.security": "allow-all",
        "hive.non-managed-table-writes-enabled": "true",
        "hive.collect-column-statistics-on-write": "false",
        "hive.hive-views.enabled": "true",
        "hive.iceberg-catalog-name": "iceberg",
    },
    "iceberg": {"connector.name": "iceberg", "iceberg.hive-catalog-name": "hive"},
}
_PLUGINS = {"delta_lake": "delta-lake"}


class Result(typing.NamedTuple):
    columns: list  # pairs of a name and Trino's type text
    rows: list


class Session:
    def __init__(self, port, database):
        self._url = f"http://127.0.0.1:{port}"
        self._database = database
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def sql(self, statement, catalog="hive", database=None):
        """Runs one statement to its end. It raises QueryError if Trino refuses it, and RuntimeError if Trino could not judge it."""
        headers = {
            "X-Trino-User": "writer",
            "X-Trino-Catalog": catalog,
            "X-Trino-Schema": database or self._database,
            "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        }
        page = self._fetch(f"{self._url}/v1/statement", statement.encode(), headers)
        columns, rows = [], []
        while True:
            if "error" in page:
                raise _exception(page["error"])
            columns = [(column["name"], column["type"]) for column in page.get("columns", [])] or columns
            rows += page.get("data", [])
            if "nextUri" not in page:
                return Result(columns, rows)
            page = self._fetch(page["nextUri"], None, headers)

    def _fetch(self, url, body, headers):
        with self._opener.open(urllib.request.Request(url, body, headers)) as reply:
            return json.load(reply)


def _exception(error):
    """Returns a refusal or a fault, whose text begins with Trino's name for the error, such as VIEW_IS_STALE."""
    name = error["errorName"]
    # Trino has only the generic name for some files that do not fit their table.
    is_internal = error["errorType"] in ("INTERNAL_ERROR", "INSUFFICIENT_RESOURCES") and name != "GENERIC_INTERNAL_ERROR"
    is_fault = is_internal or shows_fault(json.dumps(error))
    return (RuntimeError if is_fault else QueryError)(f"{name}: {error.get('message', '')}")


@contextlib.contextmanager
def start(metastore, database, catalogs=CATALOGS):
    """Yields a Session on a new server that is tuned for a short run."""
    with metastore_pool.start(metastore) as proxy, start_server(proxy, database, catalogs, [*JVM_OPTIONS, *_RETENTION_OPTIONS]) as session:
        yield session


@contextlib.contextmanager
def start_server(metastore, database, catalogs, jvm_options):
    """Yields a Session on a new server, which listens on loopback and ends with this process at the latest."""
    with tempfile.TemporaryDirectory(prefix="recap-trino-") as name:
        directory, home, port = pathlib.Path(name), pathlib.Path(_tool("trino")), _free_port()
        _configure(directory, home, port, metastore, catalogs)
        support = _tool("hive-support")
        command = [
            _tool("java17"), "-Xmx2g", *jvm_options, "-Duser.timezone=UTC", "-Djdk.attach.allowAttachSelf=true",
            "--add-opens=java.base/java.net=ALL-UNNAMED", f"-javaagent:{support}", "-Dconfig=etc/config.properties",
            "-cp", f"{home}/lib/*", "recap.Launcher", "io.trino.server.TrinoServer",
        ]
        log = directory / "server.log"
        # Leaving the block closes the server's standard input, which ends it.
        with log.open("w") as output, subprocess.Popen(command, cwd=directory, stdin=subprocess.PIPE, stdout=output, stderr=output) as server:
            session = Session(port, database)
            _await_start(session, server, log)
            yield session


def _configure(directory, home, port, metastore, catalogs):
    (directory / "etc" / "catalog").mkdir(parents=True)
    (directory / "plugin").mkdir()
    _write_properties(directory / "etc" / "config.properties", {
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{port}",
        # With static catalogs, a server that is active may lack a worker for them for some seconds, and fail each read.
        "catalog.management": "dynamic",
        "web-ui.enabled": "false",
        "task.concurrency": 1,
        "query.max-history": 10,
    })
    for name, settings in catalogs.items():
        _write_properties(directory / "etc" / "catalog" / f"{name}.properties",
                          {"hive.metastore.uri": metastore, "hive.metastore-timeout": "2m", **settings})
    # Trino loads every plugin that it finds, so it is shown only those in use.
    for connector in {settings["connector.name"] for settings in catalogs.values()}:
        plugin = _PLUGINS.get(connector, connector)
        (directory / "plugin" / plugin).symlink_to(home / "plugin" / plugin)


def _await_start(session, server, log):
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.5)
        if "SERVER STARTED" in log.read_text(errors="replace"):
            # The server can run queries only once it has announced itself as a worker.
            with contextlib.suppress(RuntimeError):
                if session.sql("SELECT node_id FROM system.runtime.nodes WHERE state = 'active'").rows:
                    return
    raise RuntimeError("Trino did not start:\n" + log.read_text(errors="replace")[-4000:])


def _write_properties(path, settings):
    path.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))


def _tool(name):
    return subprocess.check_output([_TOOLS, name], text=True).strip()


def _free_port():
    """Leaves the port in TIME_WAIT, so that the system gives it to no one else while the server starts."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]
