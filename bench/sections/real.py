"""Real recordings: LAMMPS with eight ranks a node, beside SimGrid and under the protocol of connections"""

import shutil
import tempfile
from pathlib import Path

from bench.harness import Bench, Failure, measure, print_table
from bench.local_mpi import ENVIRONMENT, lammps

RUNS = [(32, 12, 600), (64, 16, 300)]  # ranks, cells a side, steps
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-7" speed="1Gf" core="8" bw="12.5GBps" lat="1us" topology="FAT_TREE"
           topo_parameters="2;4,2;1,2;1,1" loopback_bw="10GBps" loopback_lat="200ns"/>
</platform>
"""
# What calibrate finds of Open MPI over TCP.
CALIBRATED = ["mpi/protocol:connections", "smpi/coll-selector:openmpi-4", "network/crosstraffic:no", "net/envelope:22",
              "net/send-buffer:260000", "net/duplex-cost:0.02", "net/skew:1e-4", "smpi/os:5e-6", "smpi/ois:5e-6",
              "smpi/or:5e-6", "node/os:1e-7", "node/ois:1e-7", "node/or:1e-7"]


def row_of(bench: Bench, ranks: int, cells: int, steps: int, folder: Path) -> list[str]:
    binary = str(bench.binary)
    environment = ["env", *(f"{name}={value}" for name, value in ENVIRONMENT.items())]
    measure([*environment, binary, "record", "-o", "own", "--", "mpirun", "-np", str(ranks),
             *lammps(folder, cells, steps)], folder)
    measure([binary, "convert", "own/traces.txt", "-o", "plain.txt"], folder)
    (folder / "p.xml").write_text(PLATFORM)
    (folder / "hosts").write_text("".join(f"n{rank // 8}\n" for rank in range(ranks)))

    flags = ["-np", str(ranks), "-platform", "p.xml", "-hostfile", "hosts", "-replay"]
    smpirun = ["smpirun", "-no-privatize", *flags, "plain.txt"]
    exact = measure([*smpirun, "--cfg=network/optim:Full"], folder)
    lazy = measure(smpirun, folder)
    replay = [binary, *flags, "own/traces.txt"]
    ours = measure(replay, folder, bench.runs)
    calibrated = measure([*replay, *(f"--cfg={setting}" for setting in CALIBRATED)], folder, bench.runs)
    # SimGrid's dialect has no communicators of its own, nor names for requests.
    if abs(ours.simulated_time - exact.simulated_time) > max(1.5e-6, 1e-3 * exact.simulated_time):
        raise Failure(f"simulated time {ours.simulated_time}, but SimGrid gives {exact.simulated_time}")
    simgrid = min(exact.wall, lazy.wall)
    return [f"{ranks} ranks, {steps} steps", f"{simgrid:.2f}", f"{ours.wall:.3f}", f"{ours.cpu:.3f}",
            f"{simgrid / ours.wall:.0f}x", f"{calibrated.wall:.3f}", f"{calibrated.cpu / ours.cpu:.2f}x"]


def run(bench: Bench) -> None:
    if not shutil.which("lmp"):
        raise Failure("this section needs LAMMPS: install lammps")
    rows = []
    for size in [(2, 4, 10)] if bench.tiny else RUNS:
        with tempfile.TemporaryDirectory(prefix="mpireplay-bench-") as folder:
            rows.append(row_of(bench, *size, Path(folder)))
    print_table(["LAMMPS", "SimGrid s", "mpireplay s", "CPU s", "Ratio", "Calibrated model s", "Its CPU time"], rows)
