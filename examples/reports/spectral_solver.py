#!/usr/bin/env python3
"""Two releases of a spectral solver (Cubby) on 32 ranks, with an all-to-all transposition in each 3-D FFT."""

from functools import partial
from typing import NamedTuple

from reconstruction import Lines, command_line, compute, region, write

RANKS = 32
STEPS = 100
BANDWIDTH = 125e6


class Timers(NamedTuple):
    """Seconds."""

    main: float
    loop: float
    fft_3d: float  # with the transposition and the planning
    fft_only: float
    planning: float
    expressions: float


TIMERS = {
    (256, 1476): Timers(184.73, 127.34, 130.48, 26.11, 53.88, 39.37),
    (256, 1481): Timers(198.08, 140.30, 149.24, 28.70, 47.28, 35.47),
    (512, 1476): Timers(1834.67, 1117.46, 1407.11, 237.30, 684.39, 315.59),
    (512, 1481): Timers(1841.05, 1125.55, 1428.62, 219.48, 673.06, 303.78),
}
FFT_3D_CALLS = 512
FFT_ONLY_CALLS = {1476: 2560, 1481: 4302}
EXPRESSION_CALLS = 2380


def share(calls: int, part: int, parts: int) -> int:
    """How many of `calls` fall into one of `parts`."""
    return calls * (part + 1) // parts - calls * part // parts


def program(size: int, release: int, steps: int, rank: int) -> Lines:
    """The same on every rank. With fewer steps there are fewer calls, and each is larger, so the totals stay."""
    timers = TIMERS[size, release]
    ffts, lines, expressions = (calls * steps // STEPS
                                for calls in (FFT_3D_CALLS, FFT_ONLY_CALLS[release], EXPRESSION_CALLS))
    block = 8 * size**3 // RANKS**2 * FFT_3D_CALLS // ffts
    # The transposition has no timer: it is what the others leave. Whatever the network does not take is packing.
    transposition = (timers.fft_3d - timers.fft_only - timers.planning) / ffts
    packing = transposition - block * (RANKS - 1) / BANDWIDTH

    def fft_3d(number: int) -> Lines:
        for _ in range(share(lines, number, ffts)):
            yield from region("FFT only", compute(timers.fft_only / lines))
        yield from region("transposition", compute(packing), f"alltoall {block} {block} 6 6")

    def step(number: int) -> Lines:
        yield compute((timers.loop - (timers.fft_3d - timers.planning) - timers.expressions) / steps)
        for _ in range(share(expressions, number, steps)):
            yield from region("array expressions", compute(timers.expressions / expressions))
        for fft in range(ffts * number // steps, ffts * (number + 1) // steps):
            yield from region("3-D FFT", *fft_3d(fft))

    yield from region("main", compute(timers.main - timers.loop - timers.planning),
                      *region("FFT planning", compute(timers.planning)),
                      *(line for number in range(steps) for line in region("loop", *step(number))))


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--size", type=int, choices=(256, 512), default=256, help="points along each edge")
    parser.add_argument("--release", type=int, choices=(1476, 1481), default=1476)
    parser.add_argument("--steps", type=int, choices=range(1, STEPS + 1), default=STEPS, metavar="1..100",
                        help="fold the run into fewer steps, for a smaller trace with the same totals")
    options = parser.parse_args()
    write(options.folder, RANKS, partial(program, options.size, options.release, options.steps), bandwidth=BANDWIDTH)
