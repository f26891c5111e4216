"""A program recorded under Open MPI and replayed takes the time that it takes online in SimGrid, computation off."""

import re

from bench.local_mpi import EXAMPLES
from mpi_support import PROGRAMS, MpiTest
from support import needs, simulation_time

# SimGrid's polling loops sleep 100 us a turn, and ever longer. A recording has one wait in their place.
SETTINGS = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/test:1e-7", "--cfg=smpi/iprobe:1e-7"]
TOLERANCE = 0.02


@needs("mpirun", "mpicc", "mpicxx", "smpirun", "smpicc")
class AgainstOnlineRuns(MpiTest):
    def builds_of(self, source):
        return self.build(source), self.build(source, compiler="smpicxx" if source.suffix == ".cpp" else "smpicc")

    def assert_agree(self, builds, ranks, *arguments, into="trace"):
        self.record(ranks, builds[0], *arguments, into=into)
        replayed = simulation_time(self.replay("--strict", *SETTINGS, trace=into).stderr)
        log = self.execute("smpirun", "-np", ranks, "-platform", "cluster.xml", *SETTINGS, "--cfg=network/optim:Full",
                           "--cfg=smpi/display-timing:yes", builds[1], *arguments).stderr
        online = float(re.search(r"Simulated time: (\S+) seconds", log)[1])
        print(f"{builds[0].name} {' '.join(arguments)}: replayed {replayed} s, online {online} s")
        self.assertGreater(online, 0.01)
        self.assertAlmostEqual(replayed / online, 1, delta=TOLERANCE)

    def test_each_feature(self):
        source = PROGRAMS / "features.c"
        builds = self.builds_of(source)
        names = re.findall(r"FEATURE\((\w+)\)[,}]", source.read_text())
        self.assertGreater(len(names), 15)
        for name in names:
            with self.subTest(name):
                self.assert_agree(builds, 4, name, into=name)

    def test_stencil(self):
        self.assert_agree(self.builds_of(EXAMPLES / "stencil.c"), 6, "16", "1500")

    def test_fft(self):
        self.assert_agree(self.builds_of(EXAMPLES / "fft.cpp"), 4, "256", "4")

    def test_master_and_workers(self):
        # The two runs deal the rows differently. These are so long that only their sum counts.
        self.assert_agree(self.builds_of(EXAMPLES / "master_workers.c"), 4, "500000", "12", "1")
