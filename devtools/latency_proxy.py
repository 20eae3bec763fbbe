"""A TCP proxy on loopback that adds latency, to simulate a remote kernel."""

import socket
import time
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread

BUFFER_SIZE = 2**20

# Each item is the time at which to forward a chunk, and the chunk. None ends the stream.
ChunkQueue = SimpleQueue[tuple[float, bytes] | None]


@cache
def start_latency_proxy(target_port: int, latency_ms: float) -> int:
    """Return a port that forwards to `target_port`, and adds `latency_ms` to each round trip."""
    listener = socket.create_server(("127.0.0.1", 0))
    one_way_seconds = latency_ms / 1000 / 2
    arguments = listener, target_port, one_way_seconds
    Thread(target=_accept_connections, args=arguments, daemon=True).start()
    return int(listener.getsockname()[1])


def _accept_connections(listener: socket.socket, target_port: int, delay_seconds: float) -> None:
    while True:
        client, _ = listener.accept()
        try:
            server = socket.create_connection(("127.0.0.1", target_port))
        except ConnectionError:
            client.close()
            continue
        _start_forwarding(client, server, delay_seconds)
        _start_forwarding(server, client, delay_seconds)


def _start_forwarding(source: socket.socket, sink: socket.socket, delay_seconds: float) -> None:
    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    queue: ChunkQueue = SimpleQueue()
    Thread(target=_receive_chunks, args=(source, queue, delay_seconds), daemon=True).start()
    Thread(target=_send_chunks, args=(sink, queue), daemon=True).start()


def _receive_chunks(source: socket.socket, queue: ChunkQueue, delay_seconds: float) -> None:
    with suppress(OSError):
        while chunk := source.recv(BUFFER_SIZE):
            queue.put((time.monotonic() + delay_seconds, chunk))
    queue.put(None)


def _send_chunks(sink: socket.socket, queue: ChunkQueue) -> None:
    with sink, suppress(OSError):
        while item := queue.get():
            send_time, chunk = item
            time.sleep(max(0, send_time - time.monotonic()))
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_RDWR)
