import signal
import socket
import time
import unittest

from harness import LOOPBACK, NEVER_MS, PATIENCE, ServerTest, fill, next_line, reset


class Proxy(ServerTest):
    def start_proxy(self, idle_ms=NEVER_MS, backend_up=True):
        # Bound but not listening, the port refuses connections and stays ours.
        self.listener = self.new_socket()
        self.listener.bind((LOOPBACK, 0))
        if backend_up:
            self.listener.listen()
        self.start(self.listener.getsockname()[1], idle_ms)

    def accept(self):
        return self.adopt(self.listener.accept()[0])

    def tunnel(self):
        return self.connect(), self.accept()

    def assert_reset(self, peer):
        self.assertRaises(ConnectionResetError, peer.recv, 1)

    def test_keeps_tunnels_apart_and_closes_finished_ones(self):
        self.start_proxy()
        at_rest = self.descriptors()
        tunnels = [self.tunnel() for _ in range(100)]
        for number, (client, backend) in enumerate(tunnels):
            client.sendall(b"up %d" % number)
            backend.sendall(b"down %d" % number)
        for number, (client, backend) in enumerate(tunnels):
            self.assert_delivers(client, backend, b"up %d" % number)
            self.assert_delivers(backend, client, b"down %d" % number)
        deadline = time.monotonic() + PATIENCE
        while self.descriptors() != at_rest and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(self.descriptors(), at_rest)

    def test_either_side_may_talk_on_after_the_other_half_closes(self):
        self.start_proxy()
        for first, second in self.tunnel(), reversed(self.tunnel()):
            self.assert_delivers(first, second, b"")
            self.assert_delivers(second, first, fill(second))

    def test_slow_peers_lose_nothing_and_hold_up_nobody(self):
        self.start_proxy()
        client, backend = self.tunnel()
        up, down = fill(client), fill(backend)
        self.assert_passes(*self.tunnel())
        self.assert_delivers(client, backend, up)
        self.assert_delivers(backend, client, down)

    def test_passes_a_reset_on(self):
        self.start_proxy()
        for first, second in self.tunnel(), reversed(self.tunnel()):
            self.assert_passes(first, second)
            reset(first)
            self.assert_reset(second)

    def test_backs_off_until_the_backend_comes_up(self):
        self.start_proxy(backend_up=False)
        start = time.monotonic()
        client = self.connect()
        client.sendall(b"sent early")
        delays = [50, 100, 200, 400, 800, 800]
        for delay in delays:
            self.assertIn(f"retrying in {delay} ms", next_line(self.server.stderr))
        self.listener.listen()
        self.assert_delivers(client, self.accept(), b"sent early")
        self.assertGreaterEqual(time.monotonic() - start, sum(delays) / 1000)

    def test_resets_both_sides_of_an_idle_tunnel(self):
        self.start_proxy(idle_ms=500)
        start = time.monotonic()
        client, backend = self.tunnel()
        self.assert_reset(client)
        self.assertGreaterEqual(time.monotonic() - start, 0.5)
        self.assert_reset(backend)

    def test_gives_up_on_a_backend_that_stays_away(self):
        self.start_proxy(idle_ms=500, backend_up=False)
        self.assert_reset(self.connect())
        self.listener.listen()
        self.listener.settimeout(1.5)  # longer than any back-off
        self.assertRaises(socket.timeout, self.accept)

    def test_interrupt_ends_it_with_a_tunnel_open(self):
        self.start_proxy()
        client, backend = self.tunnel()
        self.assert_passes(client, backend)
        self.stop(signal.SIGINT)
        self.assert_reset(client)

    def test_bad_arguments(self):
        self.start_proxy()
        taken = self.port
        self.assert_refuses([0, taken], "usage: proxy")
        self.assert_refuses(["any", taken, 100], "PORT is 'any'")
        self.assert_refuses([0, 0, 100], "BACKEND_PORT is '0'")
        self.assert_refuses([0, taken, "1s"], "IDLE_MS is '1s'")
        self.assert_refuses([taken, taken, 100], "must differ")


if __name__ == "__main__":
    unittest.main()
