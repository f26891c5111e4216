"""`mpireplay sweep`: its outputs, failing variants, resuming, and sharing out over MPI."""

import csv
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import MPIREPLAY, SOURCE, ScratchTest, needs, simulation_time

PLATFORM = ('<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="125MBps" '
            'lat="50us"/></platform>')
INPUTS = ["-platform", "platform.xml", "-replay", "trace.txt"]
GRID = ["--what-if", "bandwidth=1,2,4", "--what-if", "speed=1,2"]
LONG_GRID = ["--what-if", "speed=" + ",".join(str(n) for n in range(1, 41))]
# Open MPI stays on this machine: shared memory for messages, and loopback for its launcher.
LOCAL_MPI = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
             "OMPI_MCA_plm": "isolated", "OMPI_MCA_rmaps_base_oversubscribe": "1",
             "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
             # Open MPI leaks from plug-ins that it has unloaded by the end, so no suppression can name them.
             "LSAN_OPTIONS": "detect_leaks=0"}


def trace(steps):
    return "".join(f"{rank} compute {rank + 1}e6\n{rank} alltoall 1e5 1e5\n" for rank in list(range(16)) * steps)


class SweepTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("platform.xml", PLATFORM)
        self.write("trace.txt", trace(2))

    def sweep(self, *flags, **options):
        return self.mpireplay("sweep", *INPUTS, *flags, **options)

    def rows(self, name="out.csv"):
        return list(csv.DictReader(self.read(name).splitlines()))


class Outputs(SweepTest):
    def test_each_row_is_that_replay(self):
        self.sweep(*GRID, "--csv", "out.csv")
        rows = self.rows()
        self.assertEqual([(row["bandwidth"], row["speed"]) for row in rows], [(b, s) for b in "124" for s in "12"])
        for row in rows:
            alone = self.mpireplay(*INPUTS, *(f"--what-if={key}={row[key]}" for key in ("bandwidth", "speed")))
            self.assertAlmostEqual(float(row["simulated_time"]), simulation_time(alone.stderr), places=6)
            self.assertEqual(float(row["speedup"]), float(rows[0]["simulated_time"]) / float(row["simulated_time"]))
        self.assertEqual(sorted(os.listdir(self.folder)), ["out.csv", "platform.xml", "trace.txt"])

    def test_the_same_with_any_threads_or_memory(self):
        outputs = {self.sweep(*GRID, "--csv", "-", *limits).stdout
                   for limits in (["-j", "1"], ["-j", "5"], ["-j", "5", "--memory", "1e-6"])}
        self.assertEqual(len(outputs), 1)

    def test_the_trace_is_read_once(self):
        piped = self.mpireplay("sweep", "-platform", "platform.xml", "-replay", "/dev/stdin", *GRID, "--what-if",
                               "network/model=SMPI,CM02", "--csv", "out.csv", input=trace(2))
        self.assertEqual([row["status"] for row in self.rows()], ["ok"] * 12, piped.stderr)

    def test_names_stay_text_in_csv(self):
        name = '=cmd("a", b).xml'
        self.write(name, PLATFORM)
        self.sweep("--what-if", "platform=" + name.replace(",", "\\,"), "--csv", "out.csv")
        self.assertEqual(self.rows()[0]["platform"], "'" + name)

    def test_a_warning_is_a_note_and_under_strict_a_failure(self):
        self.write("trace.txt", "0 send 1 0 10\n1 compute 1e9\n")
        for flags, status, expected in (([], 0, "ok"), (["--strict"], 1, "failed")):
            self.sweep("--what-if", "speed=2", "--csv", "out.csv", *flags, status=status)
            self.assertEqual(self.rows()[0]["status"], expected)
            self.assertIn("receive", self.rows()[0]["message"])

    def test_no_output_replaces_an_input(self):
        self.write("other.xml", "not yet a platform")
        for flag, name in (("--csv", "trace.txt"), ("--html", "other.xml"), ("--journal", "platform.xml")):
            before = self.read(name)
            self.sweep("--what-if", "platform=other.xml", flag, name, status=2)
            self.assertEqual(self.read(name), before)

    @needs("chromium")
    def test_the_page_draws_every_variant_and_keeps_names_as_text(self):
        name = "<img src=x onerror=document.write(1)><!--'\"&amp;{{table}}.xml"
        self.write(name, PLATFORM)
        self.sweep("--what-if", "bandwidth=1,2,4", "--what-if", f"platform={name},</script>", "--html", "out.html",
                   status=1)
        page = self.execute("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                            "--disable-background-networking", "--disable-component-update", "--disable-sync",
                            f"--user-data-dir={self.folder}/browser", *(["--no-sandbox"] if os.geteuid() == 0 else []),
                            "--dump-dom", (self.folder / "out.html").as_uri()).stdout
        body = page[:page.index("<script")]
        self.assertEqual((body.count('<circle class="variant"'), body.count('<path class="failure"')), (3, 3))
        self.assertIn("platform = &lt;img src=x onerror=document.write(1)&gt;&lt;!--'\"&amp;amp;{{table}}.xml<", body)
        self.assertNotIn("<img", body.replace('title="<img', ""))
        self.assertIn(" s. 3 of 6 variants failed.", body)


class Resuming(SweepTest):
    def interrupt(self, how):
        """Stops a sweep once its journal has a result, and plants a time there that no replay would give."""
        self.write("trace.txt", trace(40))
        journal = self.folder / "out.csv.journal"
        with subprocess.Popen([MPIREPLAY, "sweep", *INPUTS, *LONG_GRID, "-j", "1", "--csv", "out.csv"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as running:
            while running.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 1):
                time.sleep(0.001)
            running.send_signal(how)
            said = running.communicate()[1]
        self.assertFalse((self.folder / "out.csv").exists())
        header, _, *rest = journal.read_text().splitlines(keepends=True)
        journal.write_text("".join([header, "0 777 \n", *rest]))
        return running.returncode, said

    def test_goes_on_from_the_journal(self):
        status, said = self.interrupt(signal.SIGTERM)
        self.assertEqual(status, 128 + signal.SIGTERM)
        self.assertIn("run the same command again", said)
        self.assertIn("resuming", self.sweep(*LONG_GRID, "--csv", "out.csv").stderr)
        self.sweep(*LONG_GRID, "--csv", "whole.csv")
        times, whole = ([row["simulated_time"] for row in self.rows(name)] for name in ("out.csv", "whole.csv"))
        self.assertEqual(times, ["777", *whole[1:]])
        self.assertFalse((self.folder / "out.csv.journal").exists())

    def test_never_for_changed_inputs(self):
        self.interrupt(signal.SIGKILL)
        kept = {name: self.read(name) for name in ("trace.txt", "platform.xml", "out.csv.journal")}
        header = kept["out.csv.journal"].splitlines(keepends=True)[0]
        kept["out.csv.journal"] = header + "".join(f"{index} 777 \n" for index in range(40))
        for name, old, new, flags in [("trace.txt", "", "", []), ("trace.txt", "16e6", "17e6", []),
                                      ("platform.xml", "50us", "51us", []),
                                      ("trace.txt", "", "", ["--cfg=network/crosstraffic:no"]),
                                      ("trace.txt", "", "", ["--what-if", "latency=2"])]:
            with self.subTest(name=name, new=new, flags=flags):
                for each, content in kept.items():
                    self.write(each, content.replace(old, new, 1) if each == name else content)
                self.sweep(*LONG_GRID, *flags, "--csv", "out.csv")
                self.assertEqual("777" in (row["simulated_time"] for row in self.rows()), not (new or flags))


@needs("mpirun")
class OverMpi(SweepTest):
    def launch(self, *groups, status=0):
        """Each group is a number of processes, their folder, and the sweep's flags."""
        words = [word for count, folder, *flags in groups
                 for word in (":", "-np", count, "-wdir", self.folder / folder, MPIREPLAY, "sweep", *INPUTS, *flags)]
        return self.execute("mpirun", *words[1:], env=LOCAL_MPI, status=status)

    def test_gives_the_same_table_and_csv(self):
        flags = [*GRID, "--what-if", "platform=platform.xml,absent.xml", "--csv", "out.csv"]
        table, alone = self.sweep(*flags, status=1).stdout, self.read("out.csv")
        (self.folder / "out.csv").unlink()
        self.assertEqual(self.launch([3, ".", *flags], status=1).stdout, table)
        self.assertEqual(self.read("out.csv"), alone)

    def test_the_others_work_unless_their_inputs_differ(self):
        """Only for process 1 is broken.xml a folder, so the messages show which rows are its work."""
        self.write("trace.txt", trace(40))
        for folder in ("same", "changed", "empty"):
            (self.folder / folder).mkdir()
        for name in ("trace.txt", "platform.xml"):
            shutil.copy(self.folder / name, self.folder / "same")
            self.write(f"changed/{name}", self.read(name).replace("50us", "60us"))
        (self.folder / "same/broken.xml").mkdir()
        flags = [*LONG_GRID, "--what-if", "platform=platform.xml,broken.xml", "-j", "1", "--csv", "out.csv"]
        said = self.launch(*([1, folder, *flags] for folder in (".", "same", "changed", "empty")), status=1).stderr
        self.assertNotIn("process 1", said)
        self.assertIn("process 2 took no part: its input files", said)
        self.assertRegex(said, "process 3 took no part: .*platform.xml")
        shared = self.rows()
        self.assertEqual(len({row["message"] for row in shared if row["status"] == "failed"}), 2)
        self.sweep(*flags, status=1)
        self.assertEqual(*([row["simulated_time"] for row in rows] for rows in (shared, self.rows())))

    def test_a_fault_is_told_once(self):
        self.assertEqual(self.launch([3, ".", "--what-if", "speed=fast"], status=2).stderr.count("cannot be 'fast'"), 1)

    def test_the_slurm_script(self):
        """With a stand-in for srun that starts the tasks on this machine."""
        srun = '#!/bin/sh\nwhile [ "${1#-}" != "$1" ]; do shift; done\nexec mpirun -np 2 "$@"\n'
        self.write("bin/srun", srun).chmod(0o755)
        path = os.pathsep.join([str(self.folder / "bin"), str(Path(MPIREPLAY).parent), os.environ["PATH"]])
        self.execute("sh", SOURCE / "examples/sweep.sbatch", *INPUTS, *GRID, "--csv", "out.csv",
                     env=LOCAL_MPI | {"PATH": path, "SLURM_CPUS_ON_NODE": "2"})
        self.assertEqual(self.read("out.csv"), self.sweep(*GRID, "--csv", "-").stdout)


class WithoutMpi(SweepTest):
    def test_loads_neither_mpi_nor_otf2(self):
        loaded = self.sweep(*GRID, env={"LD_DEBUG": "files"}).stderr
        self.assertIn("libc.so", loaded)
        self.assertNotRegex(loaded, "libmpi|sweep-mpi|otf2|open-trace")

    def test_no_mpi_ignores_the_launcher(self):
        self.assertIn("Fastest", self.sweep(*GRID, "--no-mpi", env={"PMI_SIZE": "4"}).stdout)
