"""What must hold of the report on any trace, tried on seeded random ones."""

import json
import random
from collections import Counter

from report_support import ReportTest
from support import simulation_time

SETTINGS = {
    "plain": [],
    "overheads": ["--cfg=smpi/os:0:4e-4:1e-9", "--cfg=smpi/ois:0:3e-4:1e-9", "--cfg=smpi/or:0:5e-4:3e-9"],
    "eager sends": ["--cfg=smpi/async-small-thresh:8000"],
    "init delay": ["--cfg=smpi/init:0.37", "--cfg=smpi/finalization-barrier:yes"],
    "trees": ["--cfg=smpi/coll-selector:mpich", "--cfg=smpi/ois:0:3e-4:0"],
    "ideal trees": ["--cfg=smpi/coll-selector:ompi", "--what-if=network=ideal"],
    "2013": ["--compat=2013"],
}
SEEDS_A_SETTING = 12


class RandomProgram:
    """Phases that all ranks go through in the same order, so that it cannot deadlock."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = [["init"] for _ in range(rng.randint(2, 7))]
        phases = [self.pairs, self.exchange, self.collect, self.collective, self.background]
        for tag in range(10):
            region = rng.choice(["", "a", "b"])
            self.everyone(*[f"enter {region}"] * bool(region))
            self.work()
            rng.choice(phases)(tag)
            self.everyone(*[f"leave {region}"] * bool(region and rng.random() < 0.7))

    def size(self):
        return self.rng.choice([0, 8, 5000, 20000, 70000, 300000])

    def everyone(self, *lines):
        for own in self.lines:
            own += lines

    def work(self):
        for own in self.lines:
            own.append(self.rng.choice(["compute 0", "compute 1e7", f"compute {self.rng.uniform(0, 5e7):.0f}",
                                        f"sleep {self.rng.uniform(0, 0.02):.6f}"]))

    def pairs(self, tag):
        order = self.rng.sample(range(len(self.lines)), len(self.lines))
        for source, destination in zip(order[::2], order[1::2]):
            size = self.size()
            self.lines[source].append(f"send {destination} {tag} {size} 6")
            self.lines[destination].append(f"recv {source} {tag} {size} 6")

    def exchange(self, tag):
        for source, own in enumerate(self.lines):
            destination, size = self.rng.randrange(len(self.lines)), self.size()
            own.append(f"isend {destination} {tag} {size} 6")
            self.lines[destination].append(f"irecv {source} {tag} {size} 6")
            self.lines[destination] += [f"test {source} {destination} {tag}"] * self.rng.randrange(2)
        self.work()
        self.everyone("waitall")

    def collect(self, tag):
        master, probing = self.rng.randrange(len(self.lines)), self.rng.random() < 0.5
        for rank, own in enumerate(self.lines):
            if rank != master:
                own.append(f"send {master} {tag} {self.size()} 6")
                self.lines[master].append(f"recv {rank} {tag} -1 6" if probing else f"recv -555 {tag} 1e6 6")

    def collective_line(self):
        size, root = self.size(), self.rng.randrange(len(self.lines))
        return self.rng.choice(["barrier", f"bcast {size} {root} 6", f"allreduce {size} 1e6 6",
                                f"alltoall {size} {size} 6 6", f"gather {size} {size} {root} 6 6"])

    def collective(self, _):
        self.everyone(self.collective_line())

    def background(self, tag):
        self.everyone(f"i{self.collective_line()} req={tag}")
        self.work()
        self.everyone(f"wait req={tag}")


class Properties(ReportTest):
    def test_random_traces(self):
        for number, (name, flags) in enumerate(SETTINGS.items()):
            for seed in range(number * SEEDS_A_SETTING, (number + 1) * SEEDS_A_SETTING):
                with self.subTest(name, seed=seed):
                    self.check(random.Random(seed), flags)

    def check(self, rng, flags):
        programs = RandomProgram(rng).lines
        hosts = [f"h{number}" for number in range(rng.randint(2, len(programs)))]  # often fewer cores than ranks
        flags = [*self.inputs(programs, hosts=hosts, latency=1e-3, bandwidth=1e7), *flags]
        report = json.loads(self.mpireplay("report", *flags, "--json", "-", "--perfetto", "run.json").stdout)
        self.check_parts(report)
        self.check_critical_path(report)
        self.check_traffic(report)
        self.check_perfetto(json.loads(self.read("run.json"))["traceEvents"])

        self.assert_close(simulation_time(self.mpireplay(*flags).stderr), report["simulated_time"], 1e-5)
        fix = rng.choice(report["fixes"])
        if not any(flag.startswith("--what-if") for flag in flags):
            what_ifs = [f"--what-if={key}={value}" for key, value in fix["what_if"].items()]
            self.assert_close(simulation_time(self.mpireplay(*flags, *what_ifs).stderr), fix["simulated_time"], 1e-5)

    def check_parts(self, report):
        ranks, efficiency = report["ranks"], report["efficiency"]
        for rank in ranks:
            self.assertGreaterEqual(min(rank["compute"], rank["wait"], rank["transfer"]), 0)
            self.assert_close(rank["compute"] + rank["wait"] + rank["transfer"], rank["end"])
        self.assert_close(max(rank["end"] for rank in ranks), report["simulated_time"])
        for part in ("compute", "wait", "transfer"):
            self.assert_close(sum(each[part] for each in report["operations"]), sum(rank[part] for rank in ranks))
        waiting = sum(rank["wait"] for rank in ranks)
        self.assert_close([sum(report["waiting"].values()), sum(rank["caused_wait"] for rank in ranks)], [waiting] * 2)
        self.assert_close(efficiency["load_balance"] * efficiency["serialisation"] * efficiency["transfer"],
                          efficiency["parallel"])
        for place, region in enumerate(report["regions"]):
            inner = sum(each["total"] for each in report["regions"] if each["parent"] == place)
            self.assert_close(region["own"] * region["ranks"] + inner, region["total"])

    def check_critical_path(self, report):
        path = report["critical_path"]
        self.assert_close([path["length"], path["compute"] + path["network"]], [report["simulated_time"]] * 2)
        for split in (path["ranks"], path["regions"]):
            for part in ("compute", "network"):
                self.assert_close(sum(each[part] for each in split), path[part])
        for each in path["ranks"]:
            self.assertLessEqual(each["compute"], report["ranks"][each["rank"]]["compute"] + 1e-9)

    def check_traffic(self, report):
        for measure in ("bytes", "messages"):
            sent = [rank[measure] for rank in report["ranks"]]
            self.assertEqual([sum(row) for row in report["matrix"][measure]], sent)
            self.assertEqual(sum(size[measure] for size in report["message_sizes"]), sum(sent))
        for link in report["links"]:
            self.assertLessEqual(link["utilisation"] or 0, 1)

    def check_perfetto(self, events):
        depths, leaving = Counter(), set()
        for event in sorted(events, key=lambda event: event.get("ts", 0)):
            depths[event["tid"]] += {"B": 1, "E": -1}.get(event["ph"], 0)
            self.assertGreaterEqual(depths[event["tid"]], int(event["ph"] in "sf"))
            if event["ph"] == "s":
                leaving.add(event["id"])
            if event["ph"] == "f":
                leaving.remove(event["id"])
        self.assertEqual(set(depths.values()), {0})
