"""Dense traffic: twins, pairs and tables of blocks change no result, and a tolerance keeps its bound and is stated."""

import json
import random

from bench.workloads import BYTE, SUITE, Workload, cluster, fat_tree, transpose, work, write
from random_programs import SHAPES, Author
from support import MPIREPLAY, VERBOSE, ScratchTest, actions, needs

NODES = 'core="8" loopback_bw="2GBps" loopback_lat="1us"'


def dense_program(seed, ranks, shapes=SHAPES):
    """Random steps, between all-to-alls of unlike blocks that the ranks reach at different times."""
    rng = random.Random(f"dense/{seed}")
    author = Author(rng, ranks)
    for _ in range(2):
        largest = rng.choice([10**4, 10**5, 10**6])
        sizes = [[rng.randrange(largest // rng.choice([2, 100]), largest) for _ in range(ranks)] for _ in range(ranks)]
        for rank, lines in enumerate(author.lines):
            blocks = (sizes[rank], [row[rank] for row in sizes])
            counts = " ".join(str(count) for side in blocks for count in (sum(side), *side))
            lines += [work(rng, 1000 * largest), f"alltoallv {counts} {BYTE} {BYTE}"]
        author.step()
    hosts, shape = rng.choice(shapes)
    return Workload(cluster(hosts, f'{NODES} bw="125MBps" lat="50us" {shape}'), hosts, ranks, author.lines.__getitem__)


class Twins(ScratchTest):
    @needs("smpirun")
    def test_an_all_to_all_between_full_nodes_equals_simgrid(self):
        on_nodes = Workload(cluster(4, f"{fat_tree(4)} {NODES}"), 4, 32, transpose(32, steps=2, seed=1).program)
        self.assert_same_as_simgrid(*write(on_nodes, self.folder).flags)

    @needs("smpirun")
    def test_an_all_to_all_of_mirrored_flows_equals_simgrid(self):
        self.assert_same_as_simgrid(*write(transpose(24, steps=2, seed=1), self.folder).flags)


class BlockTables(ScratchTest):
    """A plain replay matches an all-to-all's posts in a table, and one with a verbose log in mailboxes."""

    def assert_same_either_way(self, *flags, status=0):
        layout = "--log=root.fmt:%p|%P|%.15r%n"
        plain, verbose = (self.mpireplay(*flags, layout, *more, status=status).stderr for more in ([], VERBOSE[:1]))
        self.assertEqual(plain.splitlines(), [line for line in verbose.splitlines() if not line.startswith("VERBOSE|")])
        return plain

    def flags_for(self, ranks, program):
        return write(Workload(cluster(ranks, fat_tree(ranks)), ranks, ranks, program), self.folder).flags

    def test_random_programs(self):
        for seed in range(6):
            with self.subTest(seed):
                self.assert_same_either_way(*write(dense_program(seed, 5 + 4 * seed), self.folder).flags)

    def test_ties_are_broken_alike(self):
        """The order in which ranks leave the all-to-all decides which message each receive from any source takes."""
        def program(rank):
            heard = [f"recv -555 0 1e6 {BYTE}", "compute 1e6"] * 15 if rank == 0 else [f"send 0 0 {rank}e4 {BYTE}"]
            return [f"alltoall {size} {size} {BYTE} {BYTE}" for size in (0, 1000, 100000)] + heard

        self.assert_same_either_way(*self.flags_for(16, program), "--cfg=smpi/alltoall:basic_linear")

    def test_communicators_at_once(self):
        def program(rank):
            row, column = f"{rank // 4 * 4}-{rank // 4 * 4 + 3}", f"{rank % 4}-{rank % 4 + 12}:4"
            calls = [f"alltoall 70000 70000 {BYTE} {BYTE} comm={name}" for name in ("row", "column", "world")]
            return [f"comm_create row {row}", f"comm_create column {column}", f"compute {rank % 3}e5", *calls * 2]

        self.assert_same_either_way(*self.flags_for(16, program), "--cfg=smpi/alltoall:basic_linear")

    def test_a_deadlock_is_explained_alike(self):
        def program(rank):
            before, after = {0: ([f"send 1 0 1e6 {BYTE}"], []), 1: ([], [f"recv 0 0 1e6 {BYTE}"])}.get(rank, ([], []))
            return [*before, f"alltoall 1000 1000 {BYTE} {BYTE}", *after]

        flags = [*self.flags_for(4, program), "--cfg=smpi/alltoall:basic_linear"]
        self.assertIn("deadlock", self.assert_same_either_way(*flags, status=1))

    @needs("time")
    def test_a_table_takes_memory_only_for_the_members_that_come(self):
        def program(rank):
            return [f"recv 0 0 1 {BYTE}"] * (rank > 0) + [f"alltoall 1 1 {BYTE} {BYTE}"] + [
                f"send {other} 0 1 {BYTE}" for other in range(1, ranks if rank == 0 else 0)]

        ranks = 20000
        workload = Workload(cluster(ranks, 'bw="1GBps" lat="1us"'), ranks, ranks, program)
        flags = [*write(workload, self.folder, one_file=True).flags, "--cfg=smpi/alltoall:basic_linear"]
        done = self.execute("time", "-f", "%M", MPIREPLAY, *flags, status=1)
        self.assertIn("deadlock", done.stderr)
        kib_of_a_whole_table = ranks * ranks * 16 / 1024
        self.assertLess(int(done.stderr.split()[-1]), kib_of_a_whole_table / 8)


class Tolerance(ScratchTest):
    def ends(self, *flags):
        return [own[-1].end for _, own in sorted(actions(self.mpireplay(*flags, *VERBOSE).stderr).items())]

    def error_of(self, workload):
        """The largest of any rank, as a part of the run's length."""
        flags = write(workload, self.folder, one_file=True).flags
        exact, near = self.ends(*flags), self.ends(*flags, "--tolerance", "0.01")
        return max(abs(a - b) for a, b in zip(exact, near, strict=True)) / max(exact)

    def test_the_suite_stays_within_it(self):
        for name, (build, _, _) in SUITE.items():
            with self.subTest(name):
                self.assertLessEqual(self.error_of(build(64, 2, 1)), 0.01)

    def test_random_programs_stay_within_it(self):
        self.assertLessEqual(max(self.error_of(dense_program(seed, 36 + 2 * seed)) for seed in range(8)), 0.01)

    def test_random_programs_that_need_it_stay_within_it(self):
        tree = [(144, 'topology="FAT_TREE" topo_parameters="2;12,12;1,4;1,1"')]
        errors = [self.error_of(dense_program(seed, 144, tree)) for seed in range(3)]
        self.assertLessEqual(max(errors), 0.01)
        self.assertGreater(min(errors), 0, "no repair has waited")

    def test_an_all_to_all_whose_flows_start_in_batches_stays_within_it(self):
        error = self.error_of(transpose(240, steps=2, seed=1))
        self.assertLessEqual(error, 0.01)
        self.assertGreater(error, 0, "no flow has waited")

    def test_outputs_state_it(self):
        flags = [*write(transpose(4, steps=1, seed=1), self.folder).flags, "--tolerance", "0.01"]
        self.assertIn("Set 'network/tolerance' to '0.01'", self.mpireplay(*flags, "-trace", "-trace-file", "p").stderr)
        self.assertIn("# network/tolerance: 0.01\n", self.read("p"))
        self.assertIn("a tolerance of 0.01", self.mpireplay("report", *flags, "--json", "j", "--html", "h").stdout)
        settings = json.loads(self.read("j"))["settings"]
        self.assertIn({"key": "network/tolerance", "value": "0.01", "file": None}, settings)
        self.assertIn("network/tolerance:0.01", self.read("h"))
        self.assertIn("a tolerance of 0.01", self.mpireplay("sweep", *flags, "--what-if", "speed=1,2").stdout)

    def test_a_percentage_is_refused(self):
        flags = write(transpose(4, steps=1, seed=1), self.folder).flags
        self.assertIn("0.01 is 1 %", self.mpireplay(*flags, "--tolerance", "1", status=2).stderr)

    @needs("smpirun")
    def test_crosscheck_keeps_it_from_simgrid(self):
        self.mpireplay("crosscheck", *write(transpose(4, steps=1, seed=1), self.folder).flags, "--tolerance", "0.01")
