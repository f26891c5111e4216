"""Accuracy: predicted against measured wall time, on 2 ranks of this machine once it is calibrated"""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from bench.harness import Bench, print_table
from bench.local_mpi import EXAMPLES, Workshop, workshop

# From mostly computing to mostly communicating.
PROGRAMS = [
    "stencil.c 512 2000", "stencil.c 64 50000", "stencil.c 16 100000",
    "fft.cpp 1024 40", "fft.cpp 128 4000",
    "master_workers.c 1024 2048 500", "master_workers.c 64 200000 10",
]


class Sample(NamedTuple):
    measured: float
    predicted: float
    communicating: float


def sample_of(shop: Workshop, program: str) -> Sample:
    source, *arguments = program.split()
    command = [str(shop.build(EXAMPLES / source)), *arguments]
    measured = shop.run(command)
    shop.record(command)
    return Sample(measured, shop.replay(), shop.replay("--cfg=smpi/simulate-computation:no"))


def row_of(program: str, samples: Sequence[Sample]) -> list[str]:
    measured = [sample.measured for sample in samples]
    real = statistics.median(measured)
    model = statistics.median(sample.predicted for sample in samples)
    communicating = statistics.median(sample.communicating for sample in samples)
    spread = (max(measured) - min(measured)) / real
    return [program, f"{communicating:.3f} s", f"{real:.3f} s", f"{spread * 100:.0f} %", f"{model:.3f} s",
            f"{(model / real - 1) * 100:+.1f} %"]


def run(bench: Bench) -> None:
    programs = ["stencil.c 32 10"] if bench.tiny else PROGRAMS
    rounds = []
    with workshop(bench) as shop:
        # Each round calibrates afresh, so that no one spell of a noisy machine decides all the predictions.
        for _ in range(bench.runs):
            print(*shop.calibrate(*(["--rounds", "1", "--max-size", "64"] if bench.tiny else [])), sep=". ", flush=True)
            rounds.append([sample_of(shop, program) for program in programs])
    print()
    print_table(["Program", "Messages alone", "Measured", "Spread", "Predicted", "Error"],
                [row_of(program, samples) for program, samples in zip(programs, zip(*rounds))])
