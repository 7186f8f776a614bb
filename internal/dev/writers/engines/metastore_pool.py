"""A proxy that reuses connections to a metastore.

Trino opens a connection for each call, and Hive 2.3 spends several times as long on a new connection as on a call.
A client that calls set_ugi, as Spark does, cannot use the pool: the server accepts that once on a connection.
"""

import collections
import contextlib
import select
import socket
import socketserver
import threading
import urllib.parse


class _Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, metastore_address):
        super().__init__(("127.0.0.1", 0), None)
        self.metastore_address, self.idle_connections = metastore_address, collections.deque()

    def finish_request(self, request, client_address):
        try:
            upstream = self.idle_connections.pop()
        except IndexError:
            upstream = socket.create_connection(self.metastore_address)
        if _forward_calls(request, upstream):
            self.idle_connections.append(upstream)
        else:
            upstream.close()


def _forward_calls(client, upstream):
    """Copies bytes both ways until a side closes, and reports whether the client did so with no call outstanding."""
    for connection in client, upstream:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    last_sender = upstream
    while True:
        for sender in select.select([client, upstream], [], [])[0]:
            data = sender.recv(1 << 16)
            if not data:
                return sender is client and last_sender is upstream
            (upstream if sender is client else client).sendall(data)
            last_sender = sender


@contextlib.contextmanager
def start(metastore):
    """Yields the thrift:// address of a proxy for the metastore at such an address."""
    parts = urllib.parse.urlsplit(metastore)
    with _Proxy((parts.hostname, parts.port)) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"thrift://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()
