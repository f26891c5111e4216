"""How fast traces are read."""

import os
import re
import statistics

from bench.harness import Bench, Failure, measure, print_table
from bench.workloads import Case

READING_PHASE = re.compile(r"^trace +([\d.]+)", re.MULTILINE)


def reading_time(bench: Bench, case: Case, cores: list[int]) -> float:
    """The program's own figure for that phase, which covers opening, parsing, checking and packing."""
    command = ["taskset", "--cpu-list", ",".join(map(str, cores)), str(bench.binary), *case.flags, "--stats"]
    log = measure(command, case.folder).log
    found = READING_PHASE.search(log)
    if not found:
        raise Failure(f"no reading phase in: {log}")
    return max(float(found[1]), 1e-3)


def run(bench: Bench) -> None:
    available = sorted(os.sched_getaffinity(0))
    rows = []
    for layout, one_file in (("one file", True), ("a file a rank", False)):
        with bench.written(bench.workload("halo", steps=bench.size(800, 1)), one_file) as case:
            size = sum(trace.stat().st_size for trace in case.traces)
            for count in sorted({1, len(available)}):
                seconds = statistics.median(reading_time(bench, case, available[:count]) for _ in range(bench.runs))
                rate = case.lines / seconds / 1e6
                rows.append([layout, f"{case.lines:,}", str(count), f"{seconds:.3f}", f"{size / seconds / 1e6:,.0f}",
                             f"{rate:.1f}", f"{rate / count:.1f}"])
    print_table(["halo trace", "lines", "cores", "seconds", "MB/s", "million lines/s", "a core"], rows)
