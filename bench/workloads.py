"""The benchmark's workloads, as files that both mpireplay and SimGrid read.

    python3 -m bench.workloads NAME DIR [--ranks N] [--steps N] [--seed N] [--one-file]
"""

import argparse
import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

BYTE = 6  # the datatype id of MPI_BYTE


@dataclass
class Workload:
    zone: str  # the XML that declares hosts n0, n1 and so on
    hosts: int
    ranks: int
    program: Callable[[int], Iterable[str]]  # a rank's actions
    messages: int = 0  # with the default collectives
    files: dict[str, str] = field(default_factory=dict)  # those that the zone names, by name


@dataclass
class Case:
    """A workload on disk. Its flags hold in its folder."""

    folder: Path
    flags: list[str]
    traces: list[Path]
    lines: int
    messages: int


def cluster(hosts: int, attributes: str) -> str:
    return f'<cluster id="c" prefix="n" suffix="" radical="0-{hosts - 1}" speed="10Gf" {attributes}/>'


def grid(n: int, dims: int) -> list[int]:
    """Factor n into `dims` sides that are as equal as they can be."""
    if dims == 1:
        return [n]
    side = max(d for d in range(1, round(n ** (1 / dims)) + 1) if n % d == 0)
    return [side, *grid(n // side, dims - 1)]


def fat_tree(hosts: int) -> str:
    leaf, leaves = grid(hosts, 2)
    shape = f"2;{leaf},{leaves};1,{max(1, leaf // 2)};1,1"
    return f'bw="12.5GBps" lat="1us" topology="FAT_TREE" topo_parameters="{shape}"'


def work(rng: random.Random, flops: float) -> str:
    return f"compute {flops * rng.uniform(0.9, 1.1):.0f}"


def halo(ranks: int, steps: int, seed: int) -> Workload:
    """3D stencil: six non-blocking neighbour exchanges a step, a residual every tenth."""
    nx, ny, nz = grid(ranks, 3)

    def program(rank: int) -> Iterator[str]:
        rng = random.Random(f"{seed}/{rank}")
        x, y, z = rank % nx, rank // nx % ny, rank // (nx * ny)
        moves = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
        peers = [(x + a) % nx + (y + b) % ny * nx + (z + c) % nz * nx * ny for a, b, c in moves]
        for step in range(steps):
            yield from (f"irecv {p} {i ^ 1} 131072 {BYTE}" for i, p in enumerate(peers))
            yield from (f"isend {p} {i} 131072 {BYTE}" for i, p in enumerate(peers))
            yield "waitall"
            yield work(rng, 2e7)
            if step % 10 == 9:
                yield "allreduce 1 0 0"

    messages = 6 * ranks * steps + steps // 10 * 2 * (ranks - 1)
    return Workload(cluster(ranks, fat_tree(ranks)), ranks, ranks, program, messages)


def wavefront(ranks: int, steps: int, seed: int) -> Workload:
    """LU-style pipelined sweeps of small blocking messages over one shared backbone."""
    nx, ny = grid(ranks, 2)

    def program(rank: int) -> Iterator[str]:
        rng = random.Random(f"{seed}/{rank}")
        x, y = rank % nx, rank // nx
        before = [p for p, ok in ((rank - 1, x > 0), (rank - nx, y > 0)) if ok]
        after = [p for p, ok in ((rank + 1, x < nx - 1), (rank + nx, y < ny - 1)) if ok]
        for step in range(steps):
            sources, sinks = (before, after) if step % 2 == 0 else (after, before)
            for _ in range(32):
                yield from (f"recv {p} 1 2040 {BYTE}" for p in sources)
                yield work(rng, 4e5)
                yield from (f"send {p} 1 2040 {BYTE}" for p in sinks)

    platform = cluster(ranks, 'bw="1.25GBps" lat="2us" bb_bw="20GBps" bb_lat="1us"')
    return Workload(platform, ranks, ranks, program, 32 * steps * (2 * ranks - nx - ny))


def transpose(ranks: int, steps: int, seed: int) -> Workload:
    """Spectral code: an all-to-all after every FFT, on a tapered fat tree."""

    def program(rank: int) -> Iterator[str]:
        rng = random.Random(f"{seed}/{rank}")
        for _ in range(steps):
            yield work(rng, 1e7)
            yield f"alltoall 131072 131072 {BYTE} {BYTE}"

    return Workload(cluster(ranks, fat_tree(ranks)), ranks, ranks, program, steps * ranks * (ranks - 1))


def solver(ranks: int, steps: int, seed: int) -> Workload:
    """Conjugate gradient: one exchange and two tiny reductions a step, 8 ranks a torus node."""
    hosts = max(1, ranks // 8)

    def program(rank: int) -> Iterator[str]:
        rng = random.Random(f"{seed}/{rank}")
        left, right = (rank - 1) % ranks, (rank + 1) % ranks
        for _ in range(steps):
            yield f"irecv {left} 0 16384 {BYTE}"
            yield f"send {right} 0 16384 {BYTE}"
            yield f"wait {left} {rank} 0"
            for _ in range(2):
                yield work(rng, 1e6)
                yield "allreduce 1 0 0"

    shape = ",".join(map(str, grid(hosts, 3)))
    torus = (
        f'core="8" bw="5GBps" lat="500ns" topology="TORUS" topo_parameters="{shape}" '
        'loopback_bw="20GBps" loopback_lat="100ns"'
    )
    return Workload(cluster(hosts, torus), hosts, ranks, program, steps * (ranks + 4 * (ranks - 1)))


def irregular(ranks: int, steps: int, seed: int) -> Workload:
    """Unstructured mesh: four random partners a rank, 1 kB to 1 MB each, on a dragonfly."""
    rng = random.Random(seed)
    edges = [
        (src, (src + rng.randrange(1, ranks)) % ranks, int(10 ** rng.uniform(3, 6)), tag)
        for src in range(ranks)
        for tag in range(4)
    ]
    posts: list[list[str]] = [[] for _ in range(ranks)]
    for src, dst, size, tag in edges:
        posts[dst].append(f"irecv {src} {tag} {size} {BYTE}")
    for src, dst, size, tag in edges:
        posts[src].append(f"isend {dst} {tag} {size} {BYTE}")

    def program(rank: int) -> Iterator[str]:
        jitter = random.Random(f"{seed}/{rank}")
        for _ in range(steps):
            yield from posts[rank]
            yield "waitall"
            yield work(jitter, 5e6)

    nodes = math.ceil(ranks / 128)
    dragonfly = f'bw="5GBps" lat="1us" topology="DRAGONFLY" topo_parameters="4,4;4,3;8,1;{nodes}"'
    return Workload(cluster(128 * nodes, dragonfly), 128 * nodes, ranks, program, steps * len(edges))


# name: (builder, standard ranks, standard steps)
SUITE = {
    "halo": (halo, 512, 40),
    "wavefront": (wavefront, 256, 20),
    "transpose": (transpose, 64, 8),
    "solver": (solver, 1024, 20),
    "irregular": (irregular, 512, 20),
}


def write_trace(path: Path, workload: Workload, ranks: Iterable[int]) -> int:
    """Returns the number of lines."""
    count = 0
    with path.open("w") as file:
        for rank in ranks:
            lines = ["init", *workload.program(rank), "finalize"]
            file.write("".join(f"{rank} {line}\n" for line in lines))
            count += len(lines)
    return count


def write(workload: Workload, folder: Path, one_file: bool = False) -> Case:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "platform.xml").write_text(
        "<?xml version='1.0'?>\n"
        '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n'
        f'<platform version="4.1">\n<zone id="world" routing="Full">\n{workload.zone}\n</zone>\n</platform>\n'
    )
    for name, text in workload.files.items():
        (folder / name).write_text(text)
    ranks, per_host = range(workload.ranks), math.ceil(workload.ranks / workload.hosts)
    (folder / "hostfile").write_text("".join(f"n{rank // per_host}\n" for rank in ranks))
    owners = {"all.ti": ranks} if one_file else {f"rank{rank}.ti": range(rank, rank + 1) for rank in ranks}
    (folder / "traces.txt").write_text("".join(f"{name}\n" for name in owners))
    lines = sum(write_trace(folder / name, workload, own) for name, own in owners.items())
    flags = f"-np {workload.ranks} -platform platform.xml -hostfile hostfile -replay traces.txt".split()
    return Case(folder, flags, [folder / name for name in owners], lines, workload.messages)


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes a workload, and prints the flags that replay it in DIR.")
    parser.add_argument("name", choices=SUITE)
    parser.add_argument("folder", type=Path, metavar="DIR")
    for option, default in (("--ranks", 0), ("--steps", 0), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--one-file", action="store_true", help="all ranks in one trace")
    options = parser.parse_args()
    build, ranks, steps = SUITE[options.name]
    workload = build(options.ranks or ranks, options.steps or steps, options.seed)
    print(*write(workload, options.folder, options.one_file).flags)


if __name__ == "__main__":
    main()
