"""What the Python tests share: a scratch folder, running both simulators, and reading what they write."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from collections import defaultdict, namedtuple
from pathlib import Path

SOURCE = Path(os.environ.get("srcdir", Path(__file__).resolve().parents[2]))
BUILD = Path(os.environ.get("builddir", SOURCE / "build"))
MPIREPLAY = str(BUILD / "mpireplay")

VERBOSE = ["--log=smpi_replay.thresh:verbose", "--log=no_loc"]
# In its default mode SimGrid misses some rate updates; and it copies a library for each rank.
SIMGRID_EXACT = ["-no-privatize", "--cfg=network/optim:Full"]

ACTION = re.compile(r"\[(\S+?):(\d+):\((\d+)\) ([\d.]+)\] \[smpi_replay/VERBOSE\] (.*) (-?[\d.]+)$")
TOTAL = re.compile(r"\[smpi_replay/INFO\] Simulation time (\S+)")

Action = namedtuple("Action", "host pid text end took")
Container = namedtuple("Container", "parent type start end duration name")
State = namedtuple("State", "container type start end duration depth value")
Link = namedtuple("Link", "container type start end duration value source destination key")
Variable = namedtuple("Variable", "container type start end duration value")
Paje = namedtuple("Paje", "containers states links variables")


def needs(*programs):
    """Skips a test where a program is missing. `./dev test` installs them all, and lets nothing be skipped."""
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing and not os.environ.get("MPIREPLAY_SKIP_NOTHING"), f"needs {', '.join(missing)}")


def simulation_time(log):
    """The total that a log gives, or None."""
    found = TOTAL.search(log)
    return float(found[1]) if found else None


def actions(log):
    """The action lines of a verbose log, by rank."""
    by_rank = defaultdict(list)
    for line in log.splitlines():
        if "[smpi_replay/VERBOSE]" in line:
            found = ACTION.match(line)
            if not found:
                raise ValueError(f"not an action line: {line!r}")
            host, rank, pid, end, text, took = found.groups()
            by_rank[int(rank)].append(Action(host, int(pid), text, float(end), float(took)))
    return by_rank


def same_time(ours, theirs):
    """Equal but for the last printed digit, or to a part in a million."""
    return abs(ours - theirs) <= max(1.5e-6, 1e-6 * abs(theirs))


def same_action(ours, theirs):
    same_duration = abs(ours.took - theirs.took) <= max(2.5e-6, 2e-6 * theirs.end)
    return ours[:3] == theirs[:3] and same_time(ours.end, theirs.end) and same_duration


def first_difference(log, reference):
    """The earliest way in which two logs disagree, or None. Lines of different ranks may come in any order."""
    total, reference_total = simulation_time(log), simulation_time(reference)
    if total is None or reference_total is None:
        return f"no simulation time in: {(log if total is None else reference)[-500:]}"
    ours, theirs, faults = actions(log), actions(reference), []
    for rank in ours.keys() | theirs.keys():
        faults += [(b.end, f"rank {rank}: got {a}, expected {b}")
                   for a, b in zip(ours[rank], theirs[rank]) if not same_action(a, b)][:1]
        if len(ours[rank]) != len(theirs[rank]):
            faults.append((float("inf"), f"rank {rank}: {len(ours[rank])} actions, expected {len(theirs[rank])}"))
    if faults:
        return min(faults)[1]
    return None if same_time(total, reference_total) else f"simulation time {total}, expected {reference_total}"


def words_of(arguments):
    """A lone string is split as a shell would; otherwise each argument is one word."""
    lone = len(arguments) == 1 and isinstance(arguments[0], str)
    return shlex.split(arguments[0]) if lone else [str(each) for each in arguments]


class ScratchTest(unittest.TestCase):
    """Each test has an empty `self.folder`, where its commands run."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="mpireplay-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def execute(self, *arguments, status=0, env=None, timeout=300, **options):
        """Runs a command and checks its status, unless that is None. `env` adds to the environment."""
        words = words_of(arguments)
        options = {"cwd": self.folder, "input": ""} | options
        done = subprocess.run(words, env=os.environ | (env or {}), timeout=timeout, capture_output=True, text=True,
                              errors="replace", **options)
        if status is not None:
            printed = done.stdout[-3000:] + done.stderr[-3000:]
            self.assertEqual(done.returncode, status, f"{shlex.join(words)}\n{printed}")
        return done

    def mpireplay(self, *arguments, **options):
        return self.execute(MPIREPLAY, *words_of(arguments), **options)

    def smpirun(self, *arguments, **options):
        return self.execute("smpirun", *SIMGRID_EXACT, *words_of(arguments), **options)

    def assert_same_as_simgrid(self, *arguments):
        """Replays on both, and compares the end and the duration of every action."""
        flags = [*words_of(arguments), *VERBOSE]
        self.assertIsNone(first_difference(self.mpireplay(*flags).stderr, self.smpirun(*flags).stderr))

    def paje(self, name):
        """What pj_dump, given no option, finds in a Paje file. Times, and the values of variables, are floats."""
        kinds = {"Container": Container, "State": State, "Link": Link, "Variable": Variable}
        rows = {kind: [] for kind in kinds}
        for kind, *fields in csv.reader(self.execute("pj_dump", name).stdout.splitlines(), skipinitialspace=True):
            if kind in kinds:
                numeric = {"start", "end", "duration", "depth"} | ({"value"} if kind == "Variable" else set())
                rows[kind].append(kinds[kind](*(float(text) if field in numeric else text
                                                for field, text in zip(kinds[kind]._fields, fields))))
        return Paje(*rows.values())
