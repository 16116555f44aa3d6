"""Runs the program named by EXAMPLE, and talks to it over loopback."""

import os
import random
import select
import signal
import socket
import struct
import subprocess
import unittest

PROGRAM = os.environ["EXAMPLE"]
PATIENCE = 60  # seconds; only a failing test waits this long
NEVER_MS = 3_600_000
LOOPBACK = "127.0.0.1"


def run(*arguments):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def next_line(pipe):
    if not select.select([pipe], [], [], PATIENCE)[0]:
        raise TimeoutError("the program printed nothing")
    return pipe.readline().decode()


def receive_all(peer):
    return b"".join(iter(lambda: peer.recv(65536), b""))


def fill(peer):
    """Sends until every buffer on the way is full, and returns what was sent."""
    block = random.Random(peer.fileno()).randbytes(1_000_003)
    sent = bytearray()
    while select.select([], [peer], [], 0.5)[1]:
        if len(sent) > 200_000_000:
            raise AssertionError("the program takes bytes without limit")
        start = len(sent) % len(block)
        end = start + peer.send(block[start:])
        sent += block[start:end]
    return bytes(sent)


def reset(peer):
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    peer.close()


class ServerTest(unittest.TestCase):
    def start(self, *arguments):
        """Starts the server on a free port. Unless the test stops it, SIGTERM must."""
        command = [PROGRAM, "0", *map(str, arguments)]
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(command, stdout=pipe, stderr=pipe, bufsize=0)
        self.addCleanup(self.server.wait)
        self.addCleanup(self.server.kill)
        self.addCleanup(self.stop, signal.SIGTERM)
        line = next_line(self.server.stdout)
        self.assertRegex(line, r"^listening on 127\.0\.0\.1:\d+$")
        self.port = int(line.split(":")[1])

    def stop(self, number):
        if not self.server.stderr.closed:
            self.server.send_signal(number)
            errors = self.server.communicate(timeout=PATIENCE)[1]
            self.assertEqual(self.server.returncode, 0, errors.decode())

    def adopt(self, peer):
        self.addCleanup(peer.close)
        peer.settimeout(PATIENCE)
        return peer

    def new_socket(self):
        peer = self.adopt(socket.socket())
        # A small window makes the server's writes come up short.
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        return peer

    def connect(self):
        client = self.new_socket()
        client.connect((LOOPBACK, self.port))
        return client

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.server.pid}/fd"))

    def assert_passes(self, sender, receiver, byte=b"x"):
        sender.sendall(byte)
        self.assertEqual(receiver.recv(1), byte)

    def assert_delivers(self, sender, receiver, sent):
        """Half-closes `sender`; `receiver` must get `sent` and then the end of the stream."""
        sender.shutdown(socket.SHUT_WR)
        received = receive_all(receiver)
        self.assertTrue(received == sent, f"{len(received)} bytes differ from {len(sent)} sent")

    def assert_refuses(self, arguments, message, status=2):
        with self.subTest(arguments=arguments):
            result = run(*arguments)
            self.assertEqual((result.returncode, result.stdout), (status, ""))
            self.assertIn(message, result.stderr)
