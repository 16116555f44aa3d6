import time
import unittest

from harness import run


class Timer(unittest.TestCase):
    def test_ticks_three_times_and_not_early(self):
        start = time.monotonic()
        result = run()
        self.assertGreaterEqual(time.monotonic() - start, 0.3)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"^\S+ queue, \w+ poller\ntick 1\ntick 2\ntick 3\n$")


if __name__ == "__main__":
    unittest.main()
