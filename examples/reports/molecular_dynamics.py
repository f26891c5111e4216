#!/usr/bin/env python3
"""A molecular dynamics code whose main parallel region ends in a barrier, with 52 ranks in place of its threads."""

from reconstruction import Lines, command_line, compute, ramp, region, write

RANKS = 52
INSTANCES = 500
WALL = 47.465  # seconds in the region
WAITING = 5.429  # seconds of that, the mean over the threads
GLOBAL_SPEED_UP = 1.119  # of the whole run, were the region balanced; which gives the run's length
TOTAL = WAITING * GLOBAL_SPEED_UP / (GLOBAL_SPEED_UP - 1)


def program(rank: int) -> Lines:
    work = ramp(rank, RANKS, mean=WALL - WAITING, longest=WALL)
    for _ in range(INSTANCES):
        yield from region("main region", compute(work / INSTANCES), "barrier")
        yield from region("the rest", compute((TOTAL - WALL) / INSTANCES))


if __name__ == "__main__":
    write(command_line(__doc__).parse_args().folder, RANKS, program)
