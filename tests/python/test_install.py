"""An installed copy works outside the checkout, even after it has been moved."""

import os
import re
import shlex

from support import BUILD, ScratchTest, needs, simulation_time

RING = "-platform platforms/campus.xml -hostfile platforms/campus.hosts -replay examples/traces/ring.txt"
RING_TIME = 19.855116  # SimGrid's


def options_in(help_text):
    """Every spelling at the head of a line of --help."""
    heads = re.findall(r"^  (-\S+(?: -\S+)*)", help_text, re.MULTILINE)
    return {name for head in heads for name in head.split(", ")}


class InstalledCopy(ScratchTest):
    def setUp(self):
        super().setUp()
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")
        self.program = self.prefix / "bin/mpireplay"
        self.data = self.prefix / "share/mpireplay"

    def help_texts(self):
        listed = self.execute(self.program, "--help").stdout.split("Subcommands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listed.splitlines()]
        self.assertIn("sweep", names)
        return {name: self.execute(self.program, name, "--help").stdout for name in names}

    def completions(self, line):
        words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
        script = f"""
            source {shlex.quote(str(self.prefix / "share/bash-completion/completions/mpireplay"))}
            COMP_LINE={shlex.quote(line)} COMP_POINT={len(line)}
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _mpireplay {shlex.quote(str(self.program))} {shlex.quote(words[-1])}
            echo "${{COMPREPLY[@]}}"
            """
        return set(self.execute("bash", "-c", script).stdout.split())

    def test_the_program_replays_an_example(self):
        self.assertEqual(simulation_time(self.execute(self.program, *RING.split(), cwd=self.data).stderr), RING_TIME)

    def test_a_tesh_file_that_calls_smpirun_runs_unchanged(self):
        self.assertFalse((self.prefix / "bin/smpirun").exists())
        script = f"""$ smpirun -version\n> {self.execute(self.program, "--version").stdout}
! ignore .*Configuration change
$ smpirun -no-privatize {RING} --log=root.fmt:%m%n
> Simulation time {RING_TIME}
"""
        path = f"{self.prefix}/libexec/mpireplay{os.pathsep}{os.environ['PATH']}"
        self.execute(self.prefix / "bin/mpireplay-tesh", "--cd", self.data, input=script, env={"PATH": path})

    def test_all_private_files_are_installed(self):
        built, installed = ({file.name for file in root.glob("lib/mpireplay/*")} for root in (BUILD, self.prefix))
        self.assertEqual(installed, built)

    @needs("mpirun")
    def test_the_recorder_is_found(self):
        done = self.execute(self.program, "record", "-o", "out", "--", "printenv", "LD_PRELOAD", status=None)
        self.assertIn(f"{self.prefix}/lib/mpireplay/", done.stdout)

    @needs("man")
    def test_the_man_page_has_every_option(self):
        done = self.execute("man", "--warnings", "--local-file", self.prefix / "share/man/man1/mpireplay.1",
                            env={"MANWIDTH": "200", "LC_ALL": "C"})
        self.assertEqual(done.stderr, "")
        for name, text in self.help_texts().items():
            self.assertIn(f"mpireplay {name} ", done.stdout.replace("[run]", "run"))
            self.assertLessEqual(options_in(text), set(re.findall(r"-[\w-]+", done.stdout)))

    def test_completion_has_every_subcommand_and_option(self):
        texts = self.help_texts()
        self.assertEqual(self.completions("mpireplay "), set(texts))
        for name, text in texts.items():
            self.assertEqual(self.completions(f"mpireplay {name} -"), options_in(text))
        self.assertEqual(self.completions("mpireplay -np 2 --hostf"), {"--hostfile"})
        self.assertEqual(self.completions("mpireplay --cfg=network/mo"), {"network/model:"})
        self.assertEqual(self.completions("mpireplay record -o out -- mpirun -"), set())


@needs("dpkg-deb", "dpkg-shlibdeps", "file")
class Package(ScratchTest):
    def test_the_deb_holds_a_working_program_and_names_what_it_needs(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("mpireplay_*.deb")
        self.assertIn("libpugixml", self.execute("dpkg-deb", "--field", package, "Depends").stdout)
        self.execute("dpkg-deb", "--extract", package, "root")
        usr = self.folder / "root/usr"
        log = self.execute(usr / "bin/mpireplay", *RING.split(), cwd=usr / "share/mpireplay").stderr
        self.assertEqual(simulation_time(log), RING_TIME)
