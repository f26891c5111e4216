"""Speed beside SimGrid when both write the verbose log, or the Paje file."""

from bench.harness import Bench, print_table
from bench.workloads import SUITE

OUTPUTS = {
    "log": ["--log=smpi_replay.thresh:verbose", "--log=no_loc"],
    "Paje": ["-trace", "-trace-file", "run.trace"],
}


def run(bench: Bench) -> None:
    rows = []
    for name in SUITE:
        with bench.written(bench.workload(name)) as case:
            for output, flags in OUTPUTS.items():
                simgrid, ours = bench.side_by_side(case, *flags)
                rows.append([name, output, f"{simgrid.wall:.2f}", f"{ours.wall:.3f}",
                             f"{simgrid.wall / ours.wall:.1f}x"])
    print_table(["workload", "output", "SimGrid s", "mpireplay s", "ratio"], rows)
