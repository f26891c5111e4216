"""The command line of mpireplay-tesh."""

import argparse
import io
import os
import shlex
import signal
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from .rewrite import corrected, save
from .runner import Options, Runner
from .script import Fatal, Status, parse

STANDARD_INPUT = "(stdin)"


def assignment(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def program(name: str) -> str:
    """A path must outlast a change of folder."""
    return os.path.abspath(name) if os.sep in name else name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="mpireplay-tesh",
                                     description="Runs the commands of tesh files, and checks what they print.")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="tesh files; standard input if there is none")
    place = parser.add_mutually_exclusive_group().add_argument
    place("--cd", type=Path, default=Path(), metavar="DIR", help="run in DIR, and look for each FILE there first")
    place("--scratch", action="store_true", help="run each file in an empty temporary folder")
    add("--setenv", type=assignment, action="append", default=[], metavar="NAME=VALUE", help="set a variable")
    add("--cfg", action="append", default=[], metavar="X", help="append --cfg=X to each command")
    add("--log", action="append", default=[], metavar="X", help="append --log=X to each command")
    add("--wrapper", type=shlex.split, default=[], metavar="CMD", help="put CMD before each command")
    add("--smpirun", type=program, metavar="PROGRAM", help="run PROGRAM where a command calls smpirun, by any path")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="limit for commands that set none (10)")
    add("--rewrite", action="store_true", help="replace expected output that differs by what was printed")
    add("--keep", action="store_true", help="save output that differs in the file 'obtained'")
    add("--ignore-jenkins", action="store_true", help="accepted for SimGrid's sake; no effect")
    arguments = parser.parse_intermixed_args()
    if arguments.rewrite and not arguments.files:
        parser.error("--rewrite needs a file")
    return arguments


def read_lines(path: Path | None) -> list[str]:
    with open(path or sys.stdin.fileno(), encoding="utf-8-sig", errors="surrogateescape") as file:
        return [line.removesuffix("\n") for line in file]


def run_file(path: Path | None, options: Options) -> int:
    name = path.name if path else STANDARD_INPUT
    try:
        lines = read_lines(path)
        verdict = Runner(name, options).run(parse(lines))
        if path and verdict.corrections:
            save(path, corrected(lines, verdict.corrections))
            print(f"Rewrote the expected output of {len(verdict.corrections)} command(s) in {path}")
    except Fatal as fault:
        print(f"Test suite `{name}': NOK (<{name}:{fault.line}> {fault})")
        return fault.status
    except OSError as error:
        print(f"Test suite `{name}': NOK ({error.filename}: {error.strerror})")
        return Status.NOT_RUN
    for failure in verdict.failures:
        print(f"Test suite `{name}': NOK ({failure})")
    if not verdict.failures:
        print(f"Test suite `{name}' OK")
    return verdict.status


def run_files(arguments: argparse.Namespace) -> int:
    options = Options(
        folder=arguments.cd.absolute(),
        variables=dict(os.environ) | dict(arguments.setenv),
        timeout=arguments.timeout,
        wrapper=arguments.wrapper,
        appended=[*(f"--cfg={each}" for each in arguments.cfg), *(f"--log={each}" for each in arguments.log)],
        smpirun=arguments.smpirun,
        keep=arguments.keep,
        rewrite=arguments.rewrite,
    )
    if not options.folder.is_dir():
        print(f"mpireplay-tesh: no folder named '{arguments.cd}'", file=sys.stderr)
        return Status.BAD_FOLDER
    paths = [arguments.cd / name if (arguments.cd / name).exists() else Path(name) for name in arguments.files]
    worst = 0
    for path in paths or [None]:
        if arguments.scratch:
            with tempfile.TemporaryDirectory(prefix="mpireplay-tesh-") as scratch:
                worst = max(worst, run_file(path, replace(options, folder=Path(scratch))))
        else:
            worst = max(worst, run_file(path, options))
    return worst


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    # Commands have sessions of their own, so only unwinding can end them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(run_files(parse_arguments()))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
