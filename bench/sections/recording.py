"""Recording: what it adds to the wall time of the example stencil, on 2 ranks"""

from bench.harness import Bench, print_table
from bench.local_mpi import EXAMPLES, Workshop, workshop

# Cells on a tile's side, and steps.
SIZES = [(1024, 1000), (512, 4000), (256, 16000), (64, 50000)]


def row_of(shop: Workshop, cells: int, steps: int, runs: int) -> list[str]:
    command = [str(shop.build(EXAMPLES / "stencil.c")), str(cells), str(steps)]
    # In turns, so that a drift in the machine's speed reaches both alike.
    pairs = [(shop.run(command), shop.record(command)) for _ in range(runs)]
    plain, recorded = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    return [f"{cells} x {cells}", f"{plain / steps * 1e6:.0f} us", f"{plain:.3f} s", f"{recorded:.3f} s",
            f"{(recorded / plain - 1) * 100:+.1f} %", f"{(recorded - plain) / steps * 1e6:.1f} us"]


def run(bench: Bench) -> None:
    with workshop(bench) as shop:
        rows = [row_of(shop, cells, steps, bench.runs) for cells, steps in ([(32, 10)] if bench.tiny else SIZES)]
    print_table(["Tile", "Step", "Plain", "Recorded", "Overhead", "Added a step"], rows)
