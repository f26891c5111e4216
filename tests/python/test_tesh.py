"""The tesh runner."""

import sys
import textwrap

from support import SOURCE, ScratchTest

RUNNER = SOURCE / "tools/tesh/mpireplay-tesh"


class TeshTest(ScratchTest):
    def tesh(self, script, *options, status=0):
        self.write("t.tesh", textwrap.dedent(script).lstrip("\n"))
        return self.execute(sys.executable, RUNNER, *options, "t.tesh", status=status).stdout


class Format(TeshTest):
    def test_input_output_and_remarks(self):
        self.assertEqual(self.tesh("""
            # a comment
            p hello
            < one
            <two
            $ sh -c "cat; echo '|'; echo; echo three >&2; echo"
            > one
            >two|
            >
            > three
            """).splitlines()[::2], ["[t.tesh:2] hello", "Test suite `t.tesh' OK"])

    def test_there_is_no_shell_and_lines_continue(self):
        self.tesh("$ echo 'a  b' | \\\nc > d\n> a  b | c > d\n")

    def test_mkfile_and_cd(self):
        self.tesh("$ mkdir sub\n$ cd sub\n\n< text\n$ mkfile 'a b'\n\n$ ls\n> a b\n")
        self.assertEqual(self.read("sub/a b"), "text\n")

    def test_variables(self):
        self.tesh("""
            $ echo $a ${a} ${a:=no} ${unset:=default} [$unset] ${unset} $b
            ! setenv b=$a$a
            > 1 1 1 default [] ${unset} 11

            $ printenv b
            > 11
            """, "--setenv", "a=1")

    def test_sorting_is_stable_and_ignores_case(self):
        script = "! output sort {}\n$ printf 'b\\nA2\\na1\\n'\n> a1\n> b\n> A2\n"
        self.tesh(script.format(""))
        self.tesh(script.format("1"), status=2)

    def test_ignored_lines_stay_ignored_and_colours_go(self):
        self.tesh("! ignore no+ise\n$ echo nooise here\n\n$ printf 'noise\\n\\033[1ma noise\\033[0m\\n'\n> a noise\n")

    def test_output_that_is_not_compared(self):
        printed = self.tesh("! output ignore\n$ seq 71 71\n\n! output display\n$ seq 72 72\n")
        self.assertNotIn("| 71", printed)
        self.assertIn("| 72", printed)

    def test_background_commands_are_judged_at_the_end(self):
        script = "$ mkfifo pipe\n& cat pipe\n> {}\n$ sh -c 'echo word > pipe'\n"
        self.tesh(script.format("word"), "--scratch")
        self.tesh(script.format("other"), "--scratch", status=2)

    def test_windows_line_ends_and_standard_input(self):
        done = self.execute(sys.executable, RUNNER, input="\ufeff$ echo a\r\n> a\r\n")
        self.assertIn("Test suite `(stdin)' OK", done.stdout)


class Failures(TeshTest):
    def test_a_mismatch_shows_a_diff_and_the_run_goes_on(self):
        self.assertEqual(self.tesh("$ echo a\n> b\n$ true\n", "--keep", status=2), textwrap.dedent("""\
            [t.tesh:1] echo a
            --- expected
            +++ obtained
            @@ -1 +1 @@
            -b
            +a
            [t.tesh:3] true
            Test suite `t.tesh': NOK (<t.tesh:1> output mismatch)
            """))
        self.assertEqual(self.read("obtained"), "> a\n")

    def test_statuses_and_signals(self):
        self.tesh("! expect return 1\n$ false\n$ true\n")
        self.assertIn("ended with status 0, expected status 1", self.tesh("$ true\n! expect return 1\n", status=2))
        suicide = "$ sh -c 'kill -USR1 $$'\n"
        self.tesh("! expect signal SIGABRT|SIGUSR1\n" + suicide)
        self.tesh(suicide, status=10)

    def test_commands_that_do_not_run_or_end(self):
        self.assertIn("timeout after 0.2 s", self.tesh("! timeout 0.2\n$ sh -c 'sleep 600; true'\n", status=3))
        self.assertIn("cannot run 'no-such-program'", self.tesh("$ no-such-program\n", status=3))
        self.assertIn("no folder named 'gone'", self.tesh("$ cd gone\n$ touch ran\n", status=4))
        self.assertFalse((self.folder / "ran").exists())

    def test_syntax_errors_stop_everything(self):
        for bad in (" ", "text", "! timeout soon", "! expect signal SIGNONE", "! ignore (", "> orphan"):
            with self.subTest(bad):
                self.write("t.tesh", f"$ touch ran\n\n{bad}\n")
                self.assertIn("<t.tesh:3>", self.execute(sys.executable, RUNNER, "t.tesh", status=1).stdout)
                self.assertFalse((self.folder / "ran").exists())

    def test_a_missing_file(self):
        self.assertIn("gone.tesh: No such file", self.execute(sys.executable, RUNNER, "gone.tesh", status=3).stdout)


class Options(TeshTest):
    def test_words_added_to_commands(self):
        self.tesh("$ x\n> x --cfg=a:1 --log=b\n", "--wrapper", "echo", "--cfg", "a:1", "--log", "b")

    def test_smpirun_is_a_script_or_is_replaced(self):
        self.write("sub/bin/smpirun", "echo script $1\n")
        self.tesh("$ bin/smpirun -map\n> script -map\n", "--cd", "sub")
        self.tesh("$ ../gone/smpirun -map\n> -map\n", "--smpirun", "echo")

    def test_rewrite_changes_only_output_that_differs(self):
        self.tesh("""
            # kept
            $ printf 'a\\n\\n b\\n'
            > old \\
            line
            # also kept
            > older
            $ echo \\
            new

            $ echo same
            >same
            $ false
            > left, as the status is wrong
            """, "--rewrite", status=2)
        self.assertEqual(self.read("t.tesh"), textwrap.dedent("""\
            # kept
            $ printf 'a\\n\\n b\\n'
            > a
            >
            >  b
            # also kept
            $ echo \\
            new
            > new

            $ echo same
            >same
            $ false
            > left, as the status is wrong
            """))
