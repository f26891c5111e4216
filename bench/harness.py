"""What the sections share: scratch workloads, measured runs, and tables."""

import re
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bench.workloads import SUITE, Case, Workload, write

SOURCE = Path(__file__).resolve().parent.parent
MIB = 2**20
LOG_TAIL = 2**16  # bytes; a verbose log can fill gigabytes


class Failure(Exception):
    """A run failed, or gave a result that makes its time meaningless."""


@dataclass
class Measurement:
    wall: float  # seconds
    cpu: float  # seconds, on all cores
    peak: int  # bytes of resident memory
    log: str  # the end of what it printed

    @property
    def simulated_time(self) -> float:
        found = re.search(r"Simulation time (\S+)", self.log)
        if not found:
            raise Failure(f"no simulation time in: {self.log[-500:]}")
        return float(found[1])


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_once(command: Sequence[str], folder: Path) -> Measurement:
    # GNU time reports the command's own peak; a child of this interpreter would start from ours.
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile() as output:
        start, cpu_before = time.perf_counter(), cpu_of_children()
        status = subprocess.call(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command], cwd=folder,
                                 stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        wall = time.perf_counter() - start
        output.seek(max(0, output.tell() - LOG_TAIL))
        log = output.read().decode(errors="replace")
        if status != 0:
            raise Failure(f"{shlex.join(command)} ended with status {status}: {log[-500:]}")
        return Measurement(wall, cpu_of_children() - cpu_before, int(peak.read()) * 1024, log)


def median_of(runs: Sequence[Measurement]) -> Measurement:
    """The median times, with the memory and the log of the last run."""
    return replace(runs[-1], wall=statistics.median(run.wall for run in runs),
                   cpu=statistics.median(run.cpu for run in runs))


def measure(command: Sequence[str], folder: Path, runs: int = 1) -> Measurement:
    return median_of([measure_once(command, folder) for _ in range(runs)])


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, with the first column set left and the others right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for row in (header, rule, *rows):
        cells = [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:]))]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


@dataclass
class Bench:
    binary: Path
    other: Path  # a build to compare with
    runs: int
    seed: int
    tiny: bool

    def size(self, full: int, tiny: int) -> int:
        return tiny if self.tiny else full

    @contextmanager
    def written(self, workload: Workload, one_file: bool = False) -> Iterator[Case]:
        with tempfile.TemporaryDirectory(prefix="mpireplay-bench-") as folder:
            yield write(workload, Path(folder), one_file)

    def workload(self, name: str, ranks: int = 0, steps: int = 0) -> Workload:
        """One of the suite, at its standard size unless told otherwise."""
        build, standard_ranks, standard_steps = SUITE[name]
        few_ranks = max(16, standard_ranks // 16)
        return build(ranks or self.size(standard_ranks, few_ranks), steps or self.size(standard_steps, 1), self.seed)

    def mpireplay(self, case: Case, *flags: str, subcommand: str = "run", runs: int = 0) -> Measurement:
        return measure([str(self.binary), subcommand, *case.flags, *flags], case.folder, runs or self.runs)

    def side_by_side(self, case: Case, *flags: str) -> tuple[Measurement, Measurement]:
        """SimGrid in the faster of its two modes, and mpireplay. Only its exact mode is a reference for the result."""
        smpirun = ["smpirun", "-no-privatize", *case.flags, *flags]  # privatising copies a library for each rank
        exact = measure([*smpirun, "--cfg=network/optim:Full"], case.folder)
        lazy = measure(smpirun, case.folder)
        ours = self.mpireplay(case, *flags)
        # Long contended runs amplify rounding.
        if abs(ours.simulated_time - exact.simulated_time) > max(1.5e-6, 1e-4 * exact.simulated_time):
            raise Failure(f"simulated time {ours.simulated_time}, but SimGrid gives {exact.simulated_time}")
        return min(exact, lazy, key=lambda run: run.wall), ours
