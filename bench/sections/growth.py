"""How the cost grows with steps, ranks and pending receives."""

from collections.abc import Callable

from bench.harness import MIB, Bench, median_of, print_table
from bench.workloads import BYTE, Workload, cluster

NETWORK = 'bw="1.25GBps" lat="2us"'


def from_many_ranks(count: int) -> Workload:
    """The senders come in the reverse order of the receives, the worst for a list that is scanned."""

    def program(rank: int) -> list[str]:
        if rank == 0:
            return [*(f"irecv {source} 0 64 {BYTE}" for source in range(1, count + 1)), "waitall"]
        return [f"compute {(count + 1 - rank) * 1000}", f"send 0 0 64 {BYTE}"]

    return Workload(cluster(count + 1, NETWORK), count + 1, count + 1, program, count)


def with_many_tags(count: int) -> Workload:
    programs = [[*(f"irecv 1 {tag} 64 {BYTE}" for tag in range(count)), "waitall"],
                ["compute 1000", *(f"send 0 {tag} 64 {BYTE}" for tag in reversed(range(count)))]]
    return Workload(cluster(2, NETWORK), 2, 2, lambda rank: programs[rank], count)


def compare(bench: Bench, label: str, size: int, build: Callable[[int], Workload]) -> None:
    """Replays at one size and at ten times that, by turns, so that both meet the machine's changes of speed."""
    with bench.written(build(size), one_file=True) as small_case:
        with bench.written(build(10 * size), one_file=True) as large_case:
            turns = [[bench.mpireplay(case, runs=1) for case in (small_case, large_case)] for _ in range(bench.runs)]
    small, large = (median_of(each) for each in zip(*turns))
    runs = [(small_case, small), (large_case, large)]
    print_table([label, "lines", "messages", "CPU s", "µs a message", "MiB"], [
        [f"{each:,}", f"{case.lines:,}", f"{case.messages:,}", f"{run.cpu:.3f}",
         f"{run.cpu / case.messages * 1e6:.2f}", f"{run.peak / MIB:.0f}"]
        for each, (case, run) in zip((size, 10 * size), runs)])
    growth = large.cpu / small.cpu
    print(f"CPU time grows {growth:.1f} times, and that of a message "
          f"{growth * small_case.messages / large_case.messages:.2f} times. "
          f"Each added line takes {(large.peak - small.peak) / (large_case.lines - small_case.lines):.1f} "
          "bytes of peak memory.\n")


def run(bench: Bench) -> None:
    compare(bench, "halo steps", bench.size(40, 1), lambda steps: bench.workload("halo", steps=steps))
    compare(bench, "halo ranks", bench.size(512, 8), lambda ranks: bench.workload("halo", ranks=ranks))
    compare(bench, "receives pending, one a rank", bench.size(10_000, 10), from_many_ranks)
    compare(bench, "receives pending, one a tag", bench.size(10_000, 10), with_many_tags)
