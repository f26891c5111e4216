"""A long run restarts its clock at regeneration points, and replays the legs between them side by side."""

import os

from bench.workloads import SUITE, write
from support import MPIREPLAY, VERBOSE, ScratchTest, needs


class TimeParallel(ScratchTest):
    def flags(self, name, ranks, steps):
        return write(SUITE[name][0](ranks, steps, 1), self.folder, one_file=True).flags

    @needs("taskset")
    def test_cores_and_logs_change_no_digit(self):
        self.assert_same_digits(*self.flags("halo", 64, 200))

    @needs("taskset")
    def test_nor_do_they_among_a_few_nodes(self):
        """Its flows are so few that a matrix solves them."""
        self.assert_same_digits(*self.flags("solver", 32, 200))

    def assert_same_digits(self, *flags):
        flags = [*flags, "--log=root.fmt:%P|%.18r|%m%n"]
        plain = self.mpireplay(*flags).stderr
        self.assertIn("Simulation time", plain)
        one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        self.assertEqual(self.execute(*one_core, MPIREPLAY, *flags).stderr, plain)
        self.assertEqual(self.mpireplay(*flags, VERBOSE[0]).stderr.splitlines()[-1], plain.splitlines()[-1])

    @needs("smpirun")
    def test_every_action_equals_simgrid_after_restarts(self):
        self.assert_same_as_simgrid(*self.flags("solver", 64, 120))
