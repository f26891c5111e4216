"""Accuracy: predicted against measured wall time, on 2 ranks of this machine once it is calibrated"""

import statistics

from bench.harness import Bench, print_table
from bench.local_mpi import EXAMPLES, Workshop, workshop

# From mostly computing to mostly communicating.
PROGRAMS = [
    "stencil.c 512 2000", "stencil.c 64 50000", "stencil.c 16 100000",
    "fft.cpp 1024 40", "fft.cpp 128 4000",
    "master_workers.c 1024 2048 500", "master_workers.c 64 200000 10",
]


def row_of(shop: Workshop, program: str, runs: int) -> list[str]:
    source, *arguments = program.split()
    command = [str(shop.build(EXAMPLES / source)), *arguments]
    measured, predicted, communicating = [], [], []
    for _ in range(runs):
        measured.append(shop.run(command))
        shop.record(command)
        predicted.append(shop.replay())
        communicating.append(shop.replay("--cfg=smpi/simulate-computation:no"))
    real, model = statistics.median(measured), statistics.median(predicted)
    spread = (max(measured) - min(measured)) / real
    return [program, f"{statistics.median(communicating):.3f} s", f"{real:.3f} s",
            f"{spread * 100:.0f} %", f"{model:.3f} s", f"{(model / real - 1) * 100:+.1f} %"]


def run(bench: Bench) -> None:
    with workshop(bench) as shop:
        print(*shop.calibrate(*(["--rounds", "1", "--max-size", "64"] if bench.tiny else [])), sep="\n", end="\n\n")
        rows = [row_of(shop, program, bench.runs) for program in (["stencil.c 32 10"] if bench.tiny else PROGRAMS)]
    print_table(["Program", "Messages alone", "Measured", "Spread", "Predicted", "Error"], rows)
