"""Random programs must give the installed SimGrid's times, action by action.

MPIREPLAY_SEEDS=1-200 tries those seeds on every variant, in place of a few each.
"""

import os
import zlib
from functools import partial

from bench.workloads import transpose, write
from random_programs import in_mid_transfer, on_changing_star, on_cluster
from support import VERBOSE, ScratchTest, first_difference, needs, simulation_time


@needs("smpirun")
class Differential(ScratchTest):
    def seeds(self, count):
        """Each test has seeds of its own, which follow from its name."""
        start = zlib.crc32(self.id().rsplit(".", 1)[-1].encode()) % 10_000
        first, last = os.environ.get("MPIREPLAY_SEEDS", f"{start}-{start + count - 1}").split("-")
        return range(int(first), int(last) + 1)

    def compare(self, draw, seed, settings):
        """SimGrid crashes on some collectives, so the program is cut until it ends there. False if it never does."""
        for steps in (12, 6, 3, 1):
            case = write(draw(seed, steps), self.folder, one_file=seed % 2 == 0)
            flags = [*case.flags, *VERBOSE, *(f"--cfg={setting}" for setting in settings)]
            reference = self.smpirun(*flags, status=None)
            if reference.returncode == 0 and simulation_time(reference.stderr) is not None:
                with self.subTest(seed=seed, steps=steps):
                    self.assertIsNone(first_difference(self.mpireplay(*flags).stderr, reference.stderr))
                return True
        return False

    def check(self, *settings, draw=on_cluster, count=6):
        compared = [self.compare(draw, seed, settings) for seed in self.seeds(count)]
        self.assertGreaterEqual(sum(compared), 0.75 * len(compared), "SimGrid failed on too many programs")

    def test_defaults(self):
        self.check(count=20)

    def test_eager_sends(self):
        self.check("smpi/async-small-thresh:8000")

    def test_overheads(self):
        self.check("smpi/os:0:4e-6:1e-10", "smpi/ois:0:3e-6:1e-10", "smpi/or:0:5e-6:3e-10")

    def test_no_cross_traffic_and_a_small_window(self):
        self.check("network/crosstraffic:no", "network/TCP-gamma:20000")

    def test_lv08(self):
        self.check("network/model:LV08")

    def test_cm02(self):
        self.check("network/model:CM02")

    def test_infiniband(self):
        self.check("network/model:IB")

    def test_changing_speeds(self):
        self.check(draw=partial(on_changing_star, quantity="speed"))

    # SimGrid cuts a message's latency short when its link changes, but for a change of bandwidth under CM02.
    # We do not, so the other cases keep their changes out of latencies.

    def test_changing_bandwidths_under_cm02(self):
        self.check("network/model:CM02", draw=partial(on_changing_star, quantity="bandwidth"))

    def test_changing_bandwidths(self):
        self.check(draw=partial(in_mid_transfer, quantity="bandwidth"))

    def test_changing_latencies(self):
        self.check(draw=partial(in_mid_transfer, quantity="latency"))


class Recorded(ScratchTest):
    """Cases that take SimGrid 3.32 minutes, with the times that it gave."""

    def test_an_all_to_all_whose_links_nearly_tie(self):
        """With a margin for rounding in level, not in load, groups trade flows for ever here."""
        case = write(transpose(128, steps=1, seed=2), self.folder)
        self.assertEqual(simulation_time(self.mpireplay(*case.flags).stderr), 0.003948)
