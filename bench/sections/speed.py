"""Speed and memory beside SimGrid."""

import statistics

from bench.harness import MIB, Bench, print_table
from bench.workloads import SUITE


def run(bench: Bench) -> None:
    rows, ratios = [], []
    for name in SUITE:
        with bench.written(bench.workload(name)) as case:
            simgrid, ours = bench.side_by_side(case)
        ratios.append(simgrid.wall / ours.wall)
        rows.append([name, f"{case.messages:,}", f"{simgrid.wall:.2f}", f"{simgrid.peak / MIB:.0f}", f"{ours.wall:.3f}",
                     f"{ours.cpu:.3f}", f"{ours.peak / MIB:.0f}", f"{case.messages / ours.wall:,.0f}",
                     f"{ratios[-1]:.1f}x"])
    print_table(["workload", "messages", "SimGrid s", "MiB", "mpireplay s", "CPU s", "MiB", "messages/s", "ratio"],
                rows)
    print(f"Geometric mean {statistics.geometric_mean(ratios):.1f}x, lowest {min(ratios):.1f}x.")
