"""Recording: what it adds to the wall time of the example stencil, on 2 ranks"""

import statistics
from typing import NamedTuple

from bench.harness import Bench, print_table
from bench.local_mpi import EXAMPLES, Workshop, workshop

# Cells on a tile's side, and steps. Many short runs stand a noisy machine better than a few long ones.
SIZES = [(1024, 200), (512, 800), (256, 3000), (64, 30000)]
PAIRS_A_RUN = 3


class Pair(NamedTuple):
    """Two runs back to back, so that a drift in the machine's speed reaches both alike. Seconds a step."""

    plain: float
    recorded: float


def run_pair(shop: Workshop, cells: int, steps: int, plain_first: bool) -> Pair:
    command = [str(shop.build(EXAMPLES / "stencil.c")), str(cells), str(steps)]
    if plain_first:
        return Pair(plain=shop.run(command) / steps, recorded=shop.record(command) / steps)
    return Pair(recorded=shop.record(command) / steps, plain=shop.run(command) / steps)


def row_of(cells: int, pairs: list[Pair]) -> list[str]:
    overheads = [100 * (pair.recorded / pair.plain - 1) for pair in pairs]
    low, median, high = statistics.quantiles(overheads, method="inclusive")
    step = statistics.median(pair.plain for pair in pairs)
    added = statistics.median(pair.recorded - pair.plain for pair in pairs)
    return [f"{cells} x {cells}", f"{step * 1e6:.1f} us", f"{added * 1e6:+.1f} us", f"{median:+.1f} %",
            f"{low:+.1f} % to {high:+.1f} %"]


def run(bench: Bench) -> None:
    sizes = [(32, 10)] if bench.tiny else SIZES
    with workshop(bench) as shop:
        rounds = [[run_pair(shop, cells, steps, plain_first=turn % 2 == 0) for cells, steps in sizes]
                  for turn in range(bench.size(PAIRS_A_RUN * bench.runs, 2))]
    print_table(["Tile", "Plain step", "Added", "Overhead", "Quartiles"],
                [row_of(cells, list(pairs)) for (cells, _), pairs in zip(sizes, zip(*rounds))])
