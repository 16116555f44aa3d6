import os
import resource
import signal
import time
import unittest

from harness import NEVER_MS, ServerTest, fill, next_line, reset


class Echo(ServerTest):
    def test_serves_many_clients(self):
        self.start(NEVER_MS)
        clients = [self.connect() for _ in range(200)]
        for number, client in enumerate(clients):
            client.sendall(b"client %d" % number)
        for number, client in enumerate(clients):
            self.assert_delivers(client, client, b"client %d" % number)

    def test_slow_reader_loses_nothing_and_holds_up_nobody(self):
        self.start(NEVER_MS)
        slow, other = self.connect(), self.connect()
        sent = fill(slow)
        self.assert_passes(other, other)
        self.assert_delivers(slow, slow, sent)

    def test_outlives_a_reset(self):
        self.start(NEVER_MS)
        rude = self.connect()
        fill(rude)
        reset(rude)
        other = self.connect()
        self.assert_passes(other, other)

    def test_closes_a_silent_connection(self):
        self.start(200)
        start = time.monotonic()
        self.assertEqual(self.connect().recv(1), b"")
        self.assertGreaterEqual(time.monotonic() - start, 0.2)

    def test_a_hang_up_stops_the_timer(self):
        self.start(1000)
        for _ in range(20):
            client = self.connect()
            self.assert_delivers(client, client, b"")
        # This one's deadline is the last, so a timer that was left behind has run by then.
        self.assertEqual(self.connect().recv(1), b"")

    def test_a_pause_longer_than_the_timeout_drops_no_active_client(self):
        self.start(1000)
        clients = [self.connect() for _ in range(20)]
        for client in clients:
            self.assert_passes(client, client)
        self.server.send_signal(signal.SIGSTOP)
        os.waitpid(self.server.pid, os.WUNTRACED)
        for client in clients:
            client.sendall(b"y")
        time.sleep(1.1)
        self.server.send_signal(signal.SIGCONT)
        self.assertEqual([client.recv(1) for client in clients], [b"y"] * 20)

    def test_accepts_again_after_running_out_of_descriptors(self):
        self.start(NEVER_MS)
        limits = resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE, (self.descriptors(), limits[1]))
        client = self.connect()
        self.assertIn("accept: ", next_line(self.server.stderr))
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE, limits)
        self.assert_passes(client, client)

    def test_interrupt_ends_it_with_a_client_connected(self):
        self.start(NEVER_MS)
        client = self.connect()
        self.assert_passes(client, client)
        self.stop(signal.SIGINT)
        self.assertEqual(client.recv(1), b"")

    def test_bad_arguments(self):
        self.assert_refuses([], "usage: echo")
        self.assert_refuses([0, 1, 2], "usage: echo")
        for port in "", "http", "80x", -1, 65536, 2**64:
            self.assert_refuses([port, 100], f"PORT is '{port}'")
        for timeout in 0, 1.5, 2**32 + 1:
            self.assert_refuses([0, timeout], f"TIMEOUT_MS is '{timeout}'")

    def test_port_in_use(self):
        self.start(NEVER_MS)
        self.assert_refuses([self.port, 100], f"cannot listen on 127.0.0.1:{self.port}", status=1)


if __name__ == "__main__":
    unittest.main()
