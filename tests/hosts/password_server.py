"""An SSH server that takes a password or asks questions. sshd does so only for a real system account."""

import socket
import subprocess
import threading
from contextlib import suppress

import paramiko

from respira_tui.demo.daemon import LOOPBACK

PASSWORD, CODE = "open sesame", "123456"


class PasswordServer(paramiko.ServerInterface):
    def __init__(self, method):
        self.method = method
        self.transports = []
        self._key = paramiko.ECDSAKey.generate()
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.hang_up()

    def hang_up(self):
        for transport in self.transports:
            transport.close()

    def get_allowed_auths(self, username):
        return self.method

    def check_auth_password(self, username, password):
        return _verdict(self.method == "password" and password == PASSWORD)

    def check_auth_interactive(self, username, submethods):
        return paramiko.InteractiveQuery("", "", ("Password: ", False), ("Verification code: ", True))

    def check_auth_interactive_response(self, responses):
        return _verdict(responses == [PASSWORD, CODE])

    def check_channel_request(self, kind, chanid):
        return paramiko.OPEN_SUCCEEDED

    def check_channel_exec_request(self, channel, command):
        pipe = subprocess.PIPE
        child = subprocess.Popen(["/bin/sh", "-c", command], stdin=pipe, stdout=pipe)
        _copy(
            lambda: channel.recv(2**16),
            lambda piece: (child.stdin.write(piece), child.stdin.flush()),
            child.stdin.close,
        )
        _copy(
            child.stdout.read1, channel.sendall, lambda: (child.stdout.close(), child.wait(), channel.close())
        )
        return True

    def _accept(self):
        with suppress(OSError):
            while True:
                self.transports.append(transport := paramiko.Transport(self._listener.accept()[0]))
                transport.add_server_key(self._key)
                transport.start_server(threading.Event(), self)


def _verdict(right):
    return paramiko.AUTH_SUCCESSFUL if right else paramiko.AUTH_FAILED


def _copy(read, write, finish):
    def copy():
        with suppress(OSError, EOFError):
            while piece := read():
                write(piece)
        with suppress(OSError, EOFError):
            finish()

    threading.Thread(target=copy, daemon=True).start()
