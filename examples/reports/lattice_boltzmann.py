#!/usr/bin/env python3
"""A lattice Boltzmann cavity (LBC, D3Q19) cut into 10 slabs, the last of which has 33 planes, not 39."""

from reconstruction import Lines, command_line, compute, region, write

STEPS = 100
FACE = 2_396_304  # bytes to each neighbour, each step
COLLISION = [27.981, 27.690, 27.711, 28.162, 27.708, 27.832, 27.768, 27.836, 27.776, 23.798]  # seconds, by rank
COPYING = 1.809  # seconds of the communication that go into copying buffers
COMMUNICATION = 2.595  # seconds, on the rank with the most work, which waits for nobody


def program(rank: int) -> Lines:
    below, above = (rank - 1) % len(COLLISION), (rank + 1) % len(COLLISION)
    for _ in range(STEPS):
        yield from region("collision", compute(COLLISION[rank] / STEPS))
        yield from region("communication",
                          f"sendRecv {FACE} {above} {FACE} {below} 6 6", f"sendRecv {FACE} {below} {FACE} {above} 6 6")


if __name__ == "__main__":
    sent = 2 * STEPS * FACE
    write(command_line(__doc__).parse_args().folder, len(COLLISION), program,
          bandwidth=sent / (COMMUNICATION - COPYING), copy_time=COPYING / sent)
