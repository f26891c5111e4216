"""The commands of docs/tutorial.md, as they stand."""

import re

from mpi_support import MpiTest
from support import SOURCE, needs, simulation_time


@needs("mpirun", "mpicc")
class Tutorial(MpiTest):
    def test_every_command(self):
        for folder in ("examples", "include"):
            (self.folder / folder).symlink_to(SOURCE / folder)
        blocks = re.findall(r"```sh\n(.*?)```", (SOURCE / "docs" / "tutorial.md").read_text(), re.DOTALL)
        _, recorded, replayed, explained, calibrated = (self.execute("sh", "-e", "-c", block) for block in blocks)

        self.assertIn("Recorded 16 ranks", recorded.stderr)
        # Whether the calibration's times are regular depends on what else this machine is doing.
        self.assertNotRegex(recorded.stderr + replayed.stderr + explained.stderr + calibrated.stderr,
                            "warning(?!: the times are too irregular)")
        self.assertIn(f"Unchanged, the run takes {simulation_time(replayed.stderr):.6f} s", explained.stdout)
        # The cores are those of the recording, so no rank can take less than its CPU time there.
        seconds = sum(int(flops) for flops in re.findall(r"compute (\d+)", self.read("run/rank-5-of-16.txt"))) / 1e9
        self.assertGreater(simulation_time(replayed.stderr), seconds)
        self.assertGreater(simulation_time(calibrated.stderr), seconds)
        self.assertIn("swap edges", explained.stdout)
        self.assertIn("random:1", explained.stdout)
