"""Paje files, as pj_dump reads them back."""

import itertools
from collections import Counter

from support import ScratchTest, needs

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="a" speed="1Gf"/><host id="b" speed="2Gf"/>
  <link id="wire" bandwidth="1MBps" latency="0s"/>
  <route src="a" dst="b"><link_ctn id="wire"/></route>
</zone></platform>
"""
# With the envelope, this many bytes take one second on the wire.
ONE_SECOND = 999984
EXACT = "--cfg=network/model:CM02 --cfg=network/crosstraffic:no"

EVERY_ACTION = """0 init
1 init
0 compute 1e9
0 isend 1 0 100000 0
0 wait 0 1 0
1 irecv 0 0 100000 0
1 wait 0 1 0
0 sleep 0.5
0 send 1 3 10
1 recv 0 3 10
0 sendRecv 5 1 5 1 0 0
1 sendRecv 5 0 5 0 0 0
0 irecv 1 0 20
1 isend 0 0 20
0 waitall
1 waitall
0 waitall
0 barrier
1 barrier
0 bcast 30 0 0
1 bcast 30 0 0
0 gather 3 3 0
1 gather 3 3 0
0 allreduce 3 1e6
1 allreduce 3 1e6
0 finalize
1 finalize
"""

AWKWARD = r"""# mpireplay trace 1
0 enter "7"
0 enter "say \"hi\" #1"
0 isend 1 5 100000 req=1
0 send 1 6 10
0 send 1 9 10
0 send -666 0 10
0 sendRecv 1 0 1 0 6 6
0 leave "say \"hi\" #1"
0 iallreduce 8 1e6 req=2
0 waitall req=1,2
1 irecv -555 -444 100000 req=1
1 irecv 0 6 10 req=2
1 iallreduce 8 1e6 req=3
1 compute 1e9
1 test req=2
1 waitany req=1,3
1 waitall
"""


@needs("pj_dump")
class PajeTest(ScratchTest):
    def traced(self, trace, flags="", status=0, name="out.paje", platform=PLATFORM):
        self.write("platform.xml", platform)
        self.write("trace.txt", trace)
        self.mpireplay(f"-platform platform.xml -replay trace.txt -trace -trace-file out.paje {flags}", status=status)
        return self.paje(name)

    def test_states_arrows_and_use_have_the_times_worked_out_by_hand(self):
        paje = self.traced(f"0 compute 2e9\n0 send 1 4 {ONE_SECOND} 6\n1 recv 0 4 {ONE_SECOND} 6\n1 sleep 0.5\n",
                           f"{EXACT} -trace-resource --cfg=tracing/smpi/computing:1,tracing/smpi/sleeping:1")
        self.assertEqual({(s.container, s.value, s.start, s.end) for s in paje.states if s.duration > 0},
                         {("rank-0", "computing", 0, 2), ("rank-0", "action_send", 2, 3),
                          ("rank-1", "action_recv", 0, 3), ("rank-1", "sleeping", 3, 3.5)})
        self.assertEqual({(a.value, a.source, a.destination, a.start, a.end) for a in paje.links},
                         {("PTP", "rank-0", "rank-1", 2, 3), ("topology", "a", "wire", 0, 0),
                          ("topology", "b", "wire", 0, 0)})
        self.assertEqual({(v.container, v.type, v.start, v.end, v.value) for v in paje.variables
                          if v.type.endswith("_used") and v.value > 0},
                         {("a", "speed_used", 0, 2, 1e9), ("wire", "bandwidth_used", 2, 3, 1e6)})

    def test_grouped_ranks_live_under_their_hosts(self):
        paje = self.traced(EVERY_ACTION, "-trace-grouped")
        self.assertEqual({(c.name, c.parent) for c in paje.containers if c.type == "MPI"},
                         {("rank-0", "a"), ("rank-1", "b")})

    def test_each_message_has_an_arrow_whatever_becomes_of_it(self):
        paje = self.traced(AWKWARD)
        self.assertEqual(sorted(arrow.key for arrow in paje.links), ["1_1_0_4", "1_2_5_1", "1_2_6_2", "1_2_9_3"])
        self.assertEqual({(s.value, s.depth) for s in paje.states if s.type == "REGION"},
                         {("7", 0), ("say 'hi' #1", 1)})

    def test_every_pair_of_settings_gives_a_readable_file(self):
        settings = ["--compat=2013", "-trace-grouped", "-trace-resource", "--cfg=tracing/basic:yes",
                    "--cfg=tracing/smpi/internals:yes", "--cfg=tracing/smpi/display-sizes:yes",
                    "--cfg=tracing/smpi/computing:yes", "--cfg=tracing/disable-destroy:yes",
                    "--cfg=tracing/precision:0"]
        for flags in itertools.combinations(settings, 2):
            with self.subTest(flags):
                paje = self.traced(AWKWARD, " ".join(flags))
                # Two messages for the iallreduce, and two for the barrier that ends a 2013 run.
                internal = (4 if "--compat=2013" in flags else 2) if "--cfg=tracing/smpi/internals:yes" in flags else 0
                self.assertEqual(sum(arrow.value == "PTP" for arrow in paje.links), 4 + internal)

    def test_host_names_stay_text(self):
        platform = PLATFORM.replace('"a"', '"1"').replace('"b"', '"b &quot;#2&quot;"')
        paje = self.traced(EVERY_ACTION, "-trace-grouped -trace-resource", platform=platform)
        self.assertEqual({c.name for c in paje.containers if c.type == "HOST"}, {"1", "b '#2'"})

    def test_a_deadlock_leaves_a_partial_file_beside_the_old_one(self):
        self.write("out.paje", "old")
        paje = self.traced("0 compute 1e9\n0 send 1 1 1e6\n1 recv 0 2 1e6\n", "-trace-resource", 1, "out.paje.partial")
        self.assertEqual(self.read("out.paje"), "old")
        self.assertEqual({(s.value, s.start, s.end) for s in paje.states if s.value.startswith("action")},
                         {("action_send", 1, 1), ("action_recv", 0, 1)})

    def test_events_that_waited_on_disk_all_arrive(self):
        steps = 4000
        for profile in ("current", "2013"):
            paje = self.traced("0 compute 1e6\n0 send 1 0 10 6\n1 recv 0 0 10 6\n1 compute 3e6\n" * steps,
                               f"--compat={profile} --cfg=tracing/smpi/computing:yes")
            self.assertEqual(Counter(state.value for state in paje.states)["action_recv"], steps)
            self.assertEqual(len(paje.links), steps)

    @needs("smpirun")
    def test_states_and_arrows_are_simgrids(self):
        flags = "--cfg=tracing/smpi/computing:yes --cfg=tracing/smpi/sleeping:yes --cfg=smpi/ois:0:1e-3:0"
        ours = self.traced(EVERY_ACTION, flags)
        self.write("list", "trace.txt\n")
        self.smpirun(f"-np 2 -platform platform.xml -replay list -trace -trace-file theirs.paje {flags}")
        theirs = self.paje("theirs.paje")
        self.assertEqual(sorted(ours.links), sorted(theirs.links))
        named = {state.value for state in theirs.states} - {"kernel"}
        self.assertEqual(sorted(s if s.value in named else s._replace(value="kernel") for s in ours.states),
                         sorted(theirs.states))
