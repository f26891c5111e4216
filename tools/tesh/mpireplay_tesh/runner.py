"""Runs the steps of one tesh file, and judges each command."""

import difflib
import os
import re
import shlex
import signal
from dataclasses import dataclass, field
from pathlib import Path

from .process import Process, encode, substitute
from .script import Command, Fatal, Output, Remark, Status

COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


@dataclass
class Options:
    folder: Path
    variables: dict[str, str]
    timeout: float
    wrapper: list[str]
    appended: list[str]
    smpirun: str | None
    keep: bool
    rewrite: bool


@dataclass
class Verdict:
    status: int = Status.OK
    failures: list[str] = field(default_factory=list)
    corrections: list[tuple[Command, list[str]]] = field(default_factory=list)  # what each printed instead


def comparable(lines: list[str], sort: slice | None) -> list[str]:
    while lines and not lines[-1]:
        lines = lines[:-1]
    key = sort or slice(0)  # equal keys leave the order as it is
    return sorted(lines, key=lambda line: line[key].lower())


def printed_lines(output: str, command: Command) -> list[str]:
    lines = COLOUR.sub("", output).replace("\r\n", "\n").split("\n")
    return comparable([line for line in lines if not any(each.match(line) for each in command.ignored)], command.sort)


def describe(status: int) -> str:
    return f"status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"


def show(lines: list[str]) -> None:
    for line in lines:
        print(f"| {line}")


class Runner:
    def __init__(self, name: str, options: Options) -> None:
        self.name = name
        self.options = options
        self.folder = options.folder
        self.variables = dict(options.variables)
        self.running: list[tuple[Command, Process]] = []
        self.verdict = Verdict()

    def run(self, steps: list[Command | Remark]) -> Verdict:
        try:
            for step in steps:
                print(f"[{self.name}:{step.line.numbers[0]}] {step.line.text}")
                if isinstance(step, Command):
                    self.execute(step)
            for command, process in self.running:
                self.judge(command, process)
        finally:
            for _, process in self.running:
                process.kill()
        return self.verdict

    def execute(self, command: Command) -> None:
        self.variables |= {name: substitute(value, self.variables) for name, value in command.variables.items()}
        line = command.line.numbers[0]
        try:
            words = shlex.split(substitute(command.line.text, self.variables))
        except ValueError as error:
            raise Fatal(line, f"cannot split the command into words: {str(error).lower()}") from None
        match words:
            case []:
                raise Fatal(line, "the command is empty")
            case ["cd", folder]:
                if not (self.folder / folder).is_dir():
                    raise Fatal(line, f"no folder named {folder!r} in {self.folder}", Status.BAD_FOLDER)
                self.folder /= folder
            case ["mkfile", name]:
                try:
                    (self.folder / name).write_bytes(encode("\n".join(command.input) + "\n"))
                except OSError as error:
                    self.fail(command, Status.MISMATCH, f"cannot write {name!r}: {error.strerror}")
            case ["cd" | "mkfile" as builtin, *_]:
                raise Fatal(line, f"{builtin} takes one name; quote it if it has spaces")
            case _:
                self.start(command, words)

    def start(self, command: Command, words: list[str]) -> None:
        if Path(words[0]).name == "smpirun":
            script = self.folder / words[0]
            if self.options.smpirun:
                words = [self.options.smpirun, *words[1:]]
            elif script.is_file() and not os.access(script, os.X_OK):  # as in SimGrid's build tree
                words = ["sh", *words]
        words = [*self.options.wrapper, *words, *self.options.appended]
        try:
            process = Process(words, "\n".join(command.input), self.folder, self.variables, self.limit(command))
        except OSError as error:
            self.fail(command, Status.NOT_RUN, f"cannot run {words[0]!r}: {error.strerror}")
            return
        self.running.append((command, process))
        if not command.background:
            self.judge(command, process)
            self.running.pop()

    def limit(self, command: Command) -> float:
        return command.timeout or self.options.timeout

    def judge(self, command: Command, process: Process) -> None:
        outcome = process.finish()
        printed = printed_lines(outcome.output, command)
        if outcome.status is None:
            show(printed)
            self.fail(command, Status.NOT_RUN, f"timeout after {self.limit(command):g} s")
        elif outcome.status not in command.statuses:
            show(printed)
            wanted = " or ".join(map(describe, command.statuses))
            self.fail(command, -outcome.status if outcome.status < 0 else Status.MISMATCH,
                      f"ended with {describe(outcome.status)}, expected {wanted}")
        elif command.output is Output.DISPLAY:
            show(printed)
        elif command.output is Output.COMPARE:
            self.compare(command, printed)

    def compare(self, command: Command, printed: list[str]) -> None:
        expected = comparable([line.text for line in command.expected], command.sort)
        if printed == expected:
            return
        print("\n".join(difflib.unified_diff(expected, printed, "expected", "obtained", lineterm="")))
        if self.options.keep:
            (self.folder / "obtained").write_bytes(encode("".join(f"> {line}\n" for line in printed)))
        if not self.options.rewrite:
            self.fail(command, Status.MISMATCH, "output mismatch")
        elif any(line.endswith("\\") for line in printed):
            self.fail(command, Status.MISMATCH, "output mismatch; a tesh file cannot hold a line that ends in \\")
        else:
            self.verdict.corrections.append((command, printed))

    def fail(self, command: Command, status: int, reason: str) -> None:
        self.verdict.status = max(self.verdict.status, status)
        self.verdict.failures.append(f"<{self.name}:{command.line.numbers[0]}> {reason}")
