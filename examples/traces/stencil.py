#!/usr/bin/env python3
"""Prints the trace of a five-point Jacobi solver on a square grid of doubles, cut into square blocks."""

import argparse
from collections.abc import Iterator

DOUBLE = 0
FLOPS_A_CELL = 6
STEPS_BETWEEN_RESIDUALS = 10
DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]  # a message's tag is its direction; the opposite one is tag ^ 1


def actions(rank: int, side: int, cells: int, steps: int) -> Iterator[str]:
    x, y = rank % side, rank // side
    neighbours = [(rank + dx + dy * side, tag) for tag, (dx, dy) in enumerate(DIRECTIONS)
                  if 0 <= x + dx < side and 0 <= y + dy < side]
    inner = (cells - 2) ** 2
    yield "init"
    for step in range(1, steps + 1):
        yield from (f"irecv {peer} {tag ^ 1} {cells} {DOUBLE}" for peer, tag in neighbours)
        yield from (f"isend {peer} {tag} {cells} {DOUBLE}" for peer, tag in neighbours)
        yield f"compute {inner * FLOPS_A_CELL}"  # the inside of the block needs no neighbour
        yield "waitall"
        yield f"compute {(cells ** 2 - inner) * FLOPS_A_CELL}"
        if step % STEPS_BETWEEN_RESIDUALS == 0:
            yield f"allreduce 1 0 {DOUBLE}"
    yield "finalize"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--side", type=int, default=16, help="ranks along each side of the grid")
    parser.add_argument("--cells", type=int, default=1024, help="cells along each side of a block")
    parser.add_argument("--steps", type=int, default=100, help="iterations")
    options = parser.parse_args()
    for rank in range(options.side ** 2):
        print("\n".join(f"{rank} {action}" for action in actions(rank, options.side, options.cells, options.steps)))


if __name__ == "__main__":
    main()
