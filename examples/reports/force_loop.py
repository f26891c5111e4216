#!/usr/bin/env python3
"""CoMD's force loop and the rest of its step, with 96 ranks in place of its threads."""

from reconstruction import Lines, command_line, compute, ramp, region, write

RANKS = 96
STEPS = 100  # the report does not say
COVERAGE = 0.4437  # the loop's mean time, over the run's
LONGEST = 7.69  # seconds
MEAN = 6.76
RATE = 215.81e9  # flop/s of all threads together
SPEED = RATE * LONGEST / (RANKS * MEAN)


def program(rank: int) -> Lines:
    for _ in range(STEPS):
        yield from region("force", compute(ramp(rank, RANKS, MEAN, LONGEST) / STEPS, SPEED))
        yield "barrier"
        yield from region("other loops", compute((MEAN / COVERAGE - LONGEST) / STEPS, SPEED))


if __name__ == "__main__":
    write(command_line(__doc__).parse_args().folder, RANKS, program, speed=SPEED)
