"""`python relay.py PORT TARGET`: passes bytes between two loopback ports, 20 ms late in each direction."""

import queue
import socket
import sys
import threading
import time
from contextlib import suppress

ROUND_TRIP = 0.040


def carry(source, sink):
    underway = queue.SimpleQueue()

    def deliver():
        with suppress(OSError):
            while True:
                due, data = underway.get()
                time.sleep(max(0, due - time.monotonic()))
                if not data:
                    return sink.shutdown(socket.SHUT_WR)
                sink.sendall(data)

    threading.Thread(target=deliver).start()
    with suppress(OSError):
        while data := source.recv(1 << 18):
            underway.put((time.monotonic() + ROUND_TRIP / 2, data))
    underway.put((time.monotonic() + ROUND_TRIP / 2, b""))


def serve(port, target):
    listener = socket.create_server(("127.0.0.1", port))
    while True:
        ends = listener.accept()[0], socket.create_connection(("127.0.0.1", target))
        for source, sink in (ends, ends[::-1]):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=carry, args=(source, sink)).start()


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
