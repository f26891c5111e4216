"""A million ranks, and a million hosts."""

from dataclasses import replace

from bench.harness import MIB, Bench, Measurement, print_table
from bench.workloads import Workload


def replay(bench: Bench, workload: Workload, runs: int) -> Measurement:
    with bench.written(workload, one_file=True) as case:
        return bench.mpireplay(case, runs=runs)


def run(bench: Bench) -> None:
    standard = bench.workload("halo")
    huge = bench.workload("halo", ranks=bench.size(2**20, 64), steps=2)
    small, large = replay(bench, standard, bench.runs), replay(bench, huge, 1)
    runs = [("halo", standard, small), ("halo", huge, large)]
    print_table(["workload", "ranks", "messages", "seconds", "CPU s", "CPU µs a message", "MiB"], [
        [name, f"{load.ranks:,}", f"{load.messages:,}", f"{cost.wall:.2f}", f"{cost.cpu:.2f}",
         f"{cost.cpu / load.messages * 1e6:.2f}", f"{cost.peak / MIB:,.0f}"] for name, load, cost in runs])

    slowdown = (large.cpu / huge.messages) / (small.cpu / standard.messages)
    print(f"A message takes {slowdown:.1f} times the CPU time at {huge.ranks:,} ranks as at {standard.ranks:,}.")
    idle = replay(bench, replace(huge, ranks=1, program=lambda _: []), bench.runs)
    print(f"One idle rank on the same {huge.hosts:,} hosts takes {idle.wall:.2f} s and {idle.peak / MIB:,.0f} MiB, "
          f"which is {idle.wall / large.wall:.1%} of that run's time.")
