"""What the tests that run real MPI programs share."""

import tempfile
from pathlib import Path

from bench.local_mpi import ENVIRONMENT, compile_program
from support import SOURCE, ScratchTest

PROGRAMS = SOURCE / "tests" / "mpi"
CLUSTER = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-7" speed="1Gf" bw="125MBps" lat="50us"/>
</platform>
"""


class MpiTest(ScratchTest):
    """Each test's folder has `cluster.xml`, and its commands run MPI on this machine alone."""

    @classmethod
    def build(cls, source, *flags, compiler=""):
        folder = tempfile.TemporaryDirectory(prefix="mpireplay-test-")
        cls.addClassCleanup(folder.cleanup)
        return compile_program(source, Path(folder.name) / source.stem, *flags, compiler=compiler)

    def setUp(self):
        super().setUp()
        self.write("cluster.xml", CLUSTER)

    def execute(self, *arguments, env=None, **options):
        return super().execute(*arguments, env=ENVIRONMENT | (env or {}), **options)

    def record(self, ranks, *command, into="trace", flags=(), **options):
        return self.mpireplay("record", "-o", into, *flags, "--", "mpirun", "-np", ranks, *command, **options)

    def replay(self, *flags, trace="trace", **options):
        return self.mpireplay("-platform", "cluster.xml", "-replay", f"{trace}/traces.txt", *flags, **options)
