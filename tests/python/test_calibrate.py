"""`mpireplay calibrate`: the platform that it writes gives back the times that were measured."""

import re

from mpi_support import MpiTest
from support import needs, simulation_time

TRIPS = 500
SIZES = sorted({0, 4999, 5000, 59999, 60000} | {int(2 ** (step / 2)) for step in range(6, 45)})


def ping_pong(size):
    lines = [f"0 send 1 0 {size} 6", f"0 recv 1 0 {size} 6", f"1 recv 0 0 {size} 6", f"1 send 0 0 {size} 6"] * TRIPS
    return "\n".join(["0 init", "1 init", *lines, "0 finalize", "1 finalize", ""])


def made_up_network(size):
    """Nanoseconds of one way, MPI_Send, MPI_Isend and MPI_Recv, with a step at 256 bytes and at both thresholds."""
    if size >= 60000:
        return 30000 + 0.1 * size, 0, 400, 0
    send, receive = 300 + 0.02 * size, 200 + 0.03 * size
    return send + receive + (2000 if size < 256 else 3000 if size < 5000 else 9000) + 0.2 * size, send, send, receive


@needs("mpirun", "smpirun")
class Calibrate(MpiTest):
    def one_way(self, simulator, size, *flags):
        self.write("ping-pong.txt", ping_pong(size))
        self.write("list.txt", "ping-pong.txt\n")
        log = simulator("-np", 2, "-platform", "site.xml", "-replay", "list.txt", *flags).stderr
        return simulation_time(log) / (2 * TRIPS)

    def calibrate_on(self, network, flags=""):
        lines = ["nodes 2", "thresholds 5000 60000",
                 *(f"sample {size} {' '.join(map(str, network(size)))}" for size in SIZES), "end"]
        self.write("measured", "".join(f"[1,0]<stdout>:mpireplay-probe-1 {line}\n" for line in lines))
        return self.mpireplay(f"calibrate -o site.xml {flags} -- sh -c 'cat measured'")

    def test_irregular_times_draw_a_warning(self):
        def disturbed(size):
            one_way, *calls = made_up_network(size)
            return one_way * (1 + SIZES.index(size) % 2), *calls
        self.assertIn("warning: the times are too irregular", self.calibrate_on(disturbed).stderr)

    def test_both_simulators_give_back_a_known_network(self):
        done = self.calibrate_on(made_up_network, "--nodes 1024 --cores 2 --host-speed 3Gf")
        self.assertIn("Error of the fit: mean 0.0%, worst 0.0%", done.stdout)
        self.assertEqual(done.stderr, "")
        self.assertIn('radical="0-1023" core="2" speed="3000000000f"', self.read("site.xml"))

        self.write("apart", "node-0\nnode-1023\n")
        self.write("together", "node-5\nnode-5\n")
        for size, hosts in [(1, "apart"), (256, "apart"), (4999, "together"), (5000, "apart"), (59999, "apart"),
                            (60000, "together"), (10**7, "apart")]:
            for simulator in (self.mpireplay, self.smpirun):
                with self.subTest(size=size, simulator=simulator.__name__):
                    replayed = self.one_way(simulator, size, "-hostfile", hosts)
                    self.assertAlmostEqual(replayed * 1e9 / made_up_network(size)[0], 1, delta=0.002)

    def test_it_finds_the_threshold_that_open_mpi_is_given(self):
        done = self.mpireplay("calibrate -o site.xml --rounds 1 --max-size 20000 -- "
                              "mpirun -np 2 --mca btl_vader_eager_limit 10000")
        self.assertIn("both ranks ran on one node", done.stderr)
        threshold = int(re.search(r'detached-thresh" value="(\d+)"', self.read("site.xml"))[1])
        self.assertIn(threshold, range(10000 - 100, 10000))  # The limit counts Open MPI's header.
        self.assertRegex(done.stdout, rf"\n +{threshold:,} .* [+-]\d+\.\d%")
        self.assertAlmostEqual(self.one_way(self.mpireplay, 3000) / self.one_way(self.smpirun, 3000), 1, delta=0.005)

    def test_a_threshold_out_of_reach_draws_a_warning(self):
        done = self.mpireplay("calibrate -o site.xml --rounds 1 --max-size 16 -- mpirun -np 2")
        self.assertIn("the thresholds may be too low", done.stderr)

    def test_a_failure_keeps_the_old_platform(self):
        self.write("site.xml", "old")
        for launcher, message in [("mpirun -np 1", "the probe ended with status 2"), ("true", "missing or cut short")]:
            self.assertIn(message, self.mpireplay(f"calibrate -o site.xml -- {launcher}", status=1).stderr)
        self.assertEqual(self.read("site.xml"), "old")
