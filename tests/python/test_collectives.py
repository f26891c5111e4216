"""Every algorithm that mpireplay names, and both selectors, against SimGrid."""

import random
import re
from collections import defaultdict

from support import SOURCE, VERBOSE, ScratchTest, actions, needs, same_time

KEYS = "barrier bcast reduce allreduce gather scatter allgather allgatherv alltoall alltoallv reduce_scatter".split()
# SimGrid runs these on a power of two alone. The last two also need equal counts and exactly two ranks.
POWER_OF_TWO = {"pair", "rab1"}
NARROW = {"mpich_noncomm", "ompi_two_procs"}
UNITS = {6: 1, 1: 4, 4: 8}

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">
<cluster id="c" prefix="n" suffix="" radical="0-{last}" speed="1Gf" bw="125MBps" lat="50us" bb_bw="700MBps"
         bb_lat="7us" loopback_bw="2GBps" loopback_lat="3us"/>
</zone></platform>
"""
ONLINE = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/wtime:0", "./online"]
# Overheads tell a blocking send from a non-blocking one, and show the order of the waits.
OVERHEADS = ["--cfg=smpi/os:0:3e-6:1e-10", "--cfg=smpi/ois:0:7e-6:2e-10", "--cfg=smpi/or:0:11e-6:1e-10"]


def call_lines(key, ranks, size, rng, equal=False):
    """Each rank's line for one call of about `size` bytes."""
    kind = rng.choice([kind for kind, unit in UNITS.items() if size % unit == 0 or size > 1000])
    count, root = size // UNITS[kind], rng.randrange(ranks)

    def counts():
        return [count if equal else rng.randint(1, 2 * count) for _ in range(ranks)]

    shares = counts()
    table = [counts() for _ in range(ranks if key == "alltoallv" else 0)]

    def fields(rank):
        if key == "alltoallv":
            received = [row[rank] for row in table]
            return [sum(table[rank]), *table[rank], sum(received), *received, kind, kind]
        return {
            "barrier": [],
            "bcast": [count, root, kind],
            "reduce": [count, 0, root, kind],
            "allreduce": [count, 0, kind],
            "gather": [count, count, root, kind, kind],
            "scatter": [count, count, root, kind, kind],
            "allgather": [count, count, kind, kind],
            "alltoall": [count, count, kind, kind],
            "allgatherv": [shares[rank], *shares, kind, kind],
            "reduce_scatter": [*shares, 0, kind],
        }[key]

    return [" ".join(map(str, [key.replace("_", ""), *fields(rank)])) for rank in range(ranks)]


@needs("smpirun", "smpicc")
class CollectivesTest(ScratchTest):
    def write_run(self, hosts, calls, rng):
        """Ranks enter each call a little apart. Returns the flags that place them."""
        for rank in range(len(hosts)):
            lines = [line for call in calls for line in (f"sleep {rng.randint(1, 400)}e-6", call[rank])]
            self.write(f"rank{rank}.ti", "".join(f"{rank} {line}\n" for line in ["init", *lines]))
        self.write("traces.txt", "".join(f"rank{rank}.ti\n" for rank in range(len(hosts))))
        self.write("hosts", "".join(f"n{host}\n" for host in hosts))
        self.write("platform.xml", PLATFORM.format(last=max(hosts)))
        return ["-np", len(hosts), "-platform", "platform.xml", "-hostfile", "hosts"]

    def assert_same_as_online(self, flags):
        if not (self.folder / "online").exists():
            self.execute("smpicc", SOURCE / "tests/python/collectives_online.c", "-o", "online")
        expected = defaultdict(list)
        for line in self.smpirun(*flags, *ONLINE).stdout.splitlines():
            rank, end = line.split()
            expected[int(rank)].append(float(end))
        replayed = actions(self.mpireplay(*flags, "-replay", "traces.txt", *VERBOSE).stderr)
        self.assertEqual(sorted(replayed), sorted(expected))
        faults = [(end, rank, action) for rank, ends in expected.items()
                  for action, end in zip(replayed[rank], ends, strict=True) if not same_time(action.end, end)]
        self.assertIsNone(min(faults, default=None))

    def names_of(self, key):
        flags = self.write_run([0], [], None)
        refusal = self.mpireplay(*flags, "-replay", "traces.txt", f"--cfg=smpi/{key}:missing", status=2).stderr
        return re.search(r"use one of: (.*)", refusal)[1].split(", ")

    def test_every_name(self):
        names = {key: [name for name in self.names_of(key) if name not in NARROW] for key in KEYS}
        for hosts in ([rank // 2 for rank in range(8)], [rank // 4 for rank in range(12)], [0, 1, 2, 0, 1, 0]):
            unfit = POWER_OF_TWO if len(hosts) != 8 else ()
            for turn in range(max(map(len, names.values()))):
                chosen = {key: names[key][turn % len(names[key])] for key in KEYS}
                settings = [f"--cfg=smpi/{key}:{name}" for key, name in chosen.items() if name not in unfit]
                with self.subTest(hosts=hosts, settings=settings):
                    rng = random.Random(turn)
                    calls = [call_lines(key, len(hosts), size, rng) for key in KEYS for size in (200, 9001, 70003)]
                    self.assert_same_as_online([*self.write_run(hosts, calls, rng), *settings, *OVERHEADS])

    def test_names_for_two_ranks_with_equal_counts(self):
        rng = random.Random(1)
        calls = [call_lines(key, 2, 9001, rng, equal=True) for key in ("barrier", "reduce_scatter")]
        settings = ["--cfg=smpi/barrier:ompi_two_procs", "--cfg=smpi/reduce_scatter:mpich_noncomm"]
        self.assert_same_as_online([*self.write_run([0, 1], calls, rng), *settings])

    def test_selectors_beside_their_thresholds(self):
        sizes = [size for power in range(1, 19) for size in (2**power - 1, 2**power)]
        for selector, hosts in (("ompi", [0, 1]), ("ompi", range(6)), ("mpich", [0] * 9 + [1])):
            with self.subTest(selector=selector, hosts=hosts):
                rng = random.Random(1)
                calls = [call_lines(key, len(hosts), size, rng, equal=True) for key in KEYS for size in sizes]
                flags = self.write_run(hosts, calls, rng)
                self.assert_same_as_online([*flags, f"--cfg=smpi/coll-selector:{selector}"])
