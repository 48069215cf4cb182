"""A proxy on loopback that delays every byte, as the way to a university's hub does."""

import contextlib
import queue
import socket
import socketserver
import threading
import time
from collections.abc import Iterator


def relay(source: socket.socket, sink: socket.socket, seconds: float) -> None:
    """Pass on each piece so long after it came, until the source closes."""
    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    on_the_way = queue.SimpleQueue[tuple[float, bytes]]()

    def receive() -> None:
        with contextlib.suppress(OSError):
            while piece := source.recv(65_536):
                on_the_way.put((time.monotonic() + seconds, piece))
        on_the_way.put((0, b""))

    threading.Thread(target=receive, daemon=True).start()
    with contextlib.suppress(OSError):
        for due, piece in iter(on_the_way.get, (0, b"")):
            time.sleep(max(0, due - time.monotonic()))
            sink.sendall(piece)
        sink.shutdown(socket.SHUT_WR)


@contextlib.contextmanager
def delayed(port: int, round_trip: float) -> Iterator[int]:
    """Yields a port that leads to `port`, with a round trip of so many seconds."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as server:
                there = (self.request, server, round_trip / 2)
                threading.Thread(target=relay, args=there, daemon=True).start()
                relay(server, self.request, round_trip / 2)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()
