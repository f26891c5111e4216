"""What-ifs on `run`: each against the same change made in the files, or against a time worked out by hand."""

import random

from support import VERBOSE, ScratchTest, actions, simulation_time

HEADER = "# mpireplay trace 1\n"


def cluster(speed=1, bandwidth=125, latency=50, more=""):
    return (f'<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-3" speed="{speed}Gf" '
            f'bw="{bandwidth}MBps" lat="{latency}us" bb_bw="{2 * bandwidth}MBps" bb_lat="{latency / 2}us" {more}/>'
            '</platform>')


def busy_trace(solve=1):
    """Eight ranks; the flops of the region `solve`, and of the one inside it, are divided by `solve`."""
    chance, lines = random.Random(1), []
    for step in range(3):
        size = chance.choice([100, 30000, 200000])
        for rank in range(8):
            lines += [f"{rank} {line}\n" for line in (
                f"compute {chance.randrange(10**6)}", "enter solve", f"compute {chance.randrange(10**7) / solve}",
                "enter dot", f"allreduce 8 {1e6 / solve}", "leave dot", "sleep 0.001", "leave solve",
                f"sendRecv {size} {(rank + step + 1) % 8} {size} {(rank - step - 1) % 8} 6 6")]
    return HEADER + "".join(lines)


class WhatIfTest(ScratchTest):
    def log(self, *what_ifs, platform=cluster(), trace=busy_trace(), hosts="n0\nn1\nn2\nn3\n", flags=(), status=0):
        for name, content in (("platform.xml", platform), ("trace.txt", trace), ("hosts", hosts)):
            self.write(name, content)
        return self.mpireplay("-platform", "platform.xml", "-hostfile", "hosts", "-replay", "trace.txt", *VERBOSE,
                              *flags, *(f"--what-if={each}" for each in what_ifs), status=status).stderr

    def ends(self, *what_ifs, **inputs):
        return {rank: [(action.host, action.end) for action in own]
                for rank, own in actions(self.log(*what_ifs, **inputs)).items()}

    def time(self, lines, *what_ifs, **inputs):
        return simulation_time(self.log(*what_ifs, trace=HEADER + lines.replace(" / ", "\n"), **inputs))

    def test_equals_editing_the_files(self):
        self.write("other.xml", cluster(speed=3))
        self.write("other.hosts", "n3\nn1\n")
        unchanged = self.ends()
        for what_ifs, edit in [(["bandwidth=3"], {"platform": cluster(bandwidth=375)}),
                               (["latency=0.1"], {"platform": cluster(latency=5)}),
                               (["latency=0"], {"platform": cluster(latency=0)}),
                               (["speed=2.5"], {"platform": cluster(speed=2.5)}),
                               (["region/solve=2.59"], {"trace": busy_trace(solve=2.59)}),
                               (["placement=block"], {"hosts": "n0:2\nn1:2\nn2:2\nn3:2\n"}),
                               (["smpi/hostfile=other.hosts"], {"hosts": "n3\nn1\n"}),
                               (["network/model=CM02"], {"flags": ["--cfg=network/model:CM02"]}),
                               (["latency=2", "platform=other.xml"], {"platform": cluster(speed=3, latency=100)})]:
            with self.subTest(what_ifs):
                self.assertEqual(self.ends(*what_ifs), self.ends(**edit))
                self.assertNotEqual(self.ends(*what_ifs), unchanged)
        self.assertEqual(self.ends("placement=cyclic", hosts="n0:2\nn1:2\nn2:2\nn3:2\n"), unchanged)
        self.assertEqual(self.ends("network=real", "balance=none", "placement=hostfile", "speed=1"), unchanged)

    def test_an_ideal_network_keeps_the_protocols(self):
        late_receiver = "0 send 1 0 {0} / 0 compute 1e9 / 1 compute 2e9 / 1 recv 0 0 {0}"
        overheads = ["--cfg=smpi/os:0:5:0", "--cfg=smpi/or:0:5:0"]
        self.assertEqual(self.time(late_receiver.format(100), "network=ideal", flags=overheads), 2)
        self.assertEqual(self.time(late_receiver.format(1e9), "network=ideal", flags=overheads), 3)

    def test_a_location_lasts_until_the_next(self):
        lines = "0 compute 1e9 / 0 location a.c 5 / 0 compute 4e9 / 0 location a.c 9 / 0 compute 2e9"
        self.assertEqual(self.time(lines, "region/a.c:5=4"), 4)

    def test_a_region_within_itself_speeds_up_once(self):
        lines = "0 enter f / 0 enter f / 0 compute 4e9 / 0 leave f / 0 compute 2e9"
        self.assertEqual(self.time(lines, "region/f=2"), 3)

    def test_balance(self):
        visit = "{0} enter work / {0} compute {1}e9 / {0} leave work / {0} barrier"
        seesaw = " / ".join(visit.format(*each) for each in [(0, 3), (0, 1), (1, 1), (1, 3)])
        self.assertEqual(self.time(seesaw, "network=ideal"), 6)
        self.assertEqual(self.time(seesaw, "network=ideal", "balance=work"), 4)
        self.assertEqual(self.time(seesaw, "network=ideal", "balance=all"), 6)

        uneven = "0 enter w / 0 compute 5e9 / 0 leave w / 0 enter w / 0 compute 2e9 / 1 enter w / 1 compute 1e9"
        self.assertEqual(self.time(uneven + " / 2 compute 1e9", "balance=w"), 4)
        self.assertEqual(self.time(uneven + " / 2 compute 1e9", "balance=all"), 3)
        self.assertEqual(self.time(uneven + " / 2 compute 2e9", "balance=all", "region/w=2"), 2)
        self.assertEqual(self.time("0 compute 6e9 / 1 compute 0 / 1 compute 0 / 2 init", "balance=all"), 3)

    def test_balance_gives_less_to_ranks_that_share_a_core(self):
        lines = "0 compute 1e9 / 1 compute 1e9 / 2 compute 4e9"
        self.assertEqual(self.time(lines, "balance=all", hosts="n0:2\nn1\n"), 3)

    def test_no_output_replaces_a_file_that_a_what_if_reads(self):
        for key, content in (("smpi/hostfile", "n3\nn1\n"), ("platform", cluster(speed=3))):
            self.write("other", content)
            log = self.log(f"{key}=other", flags=["-trace", "-trace-file", "other"], status=2)
            self.assertIn("would overwrite the input", log)
            self.assertEqual(self.read("other"), content)

    def test_refusals(self):
        for what_if, message in [("bandwith=2", "did you mean 'bandwidth'"), ("speed", "KEY=VALUE"),
                                 ("smpi/coll-selecter=ompi", "did you mean 'smpi/coll-selector'"),
                                 ("speed=0", "above 0"), ("latency=-1", "from 0 up"), ("bandwidth=2GBps", "no unit"),
                                 ("speed=nan", "above 0"), ("region/solv=2", "did you mean 'solve'"),
                                 ("region/solv=1", "did you mean 'solve'"), ("balance=nothing", "no region"),
                                 ("network=fast", "ideal"), ("placement=random", "random:SEED"),
                                 ("smpi/np=4", "share one trace"), ("platform=absent.xml", "absent.xml")]:
            with self.subTest(what_if):
                self.assertIn(message, self.log(what_if, status=2))
