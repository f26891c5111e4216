"""Reads a tesh file into the steps that it asks for."""

import re
import signal
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto


class Status(IntEnum):
    """The runner's exit statuses, which are those of SimGrid's tesh."""

    OK = 0
    SYNTAX = 1
    MISMATCH = 2
    NOT_RUN = 3
    BAD_FOLDER = 4


class Fatal(Exception):
    """A fault after which the rest of the file has no meaning."""

    def __init__(self, line: int, message: str, status: Status = Status.SYNTAX) -> None:
        super().__init__(message)
        self.line = line
        self.status = status


class Output(Enum):
    COMPARE = auto()
    IGNORE = auto()
    DISPLAY = auto()


@dataclass
class Line:
    """One logical line: several in the file, where they end in a backslash."""

    text: str
    numbers: range


@dataclass
class Remark:
    line: Line


@dataclass
class Command:
    line: Line = field(default_factory=lambda: Line("", range(0)))
    background: bool = False
    input: list[str] = field(default_factory=list)
    expected: list[Line] = field(default_factory=list)
    timeout: float | None = None  # None takes the runner's default
    statuses: list[int] = field(default_factory=lambda: [0])  # death by signal N is -N
    output: Output = Output.COMPARE
    sort: slice | None = None  # the part of a line that is its key
    ignored: list[re.Pattern[str]] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)


def logical_lines(lines: list[str]) -> Iterator[Line]:
    text, first = "", 1
    for number, line in enumerate(lines, 1):
        text += line.removesuffix("\\")
        if not line.endswith("\\") or number == len(lines):
            yield Line(text, range(first, number + 1))
            text, first = "", number + 1


def apply_directive(directive: str, command: Command) -> None:
    """Applies what follows a '!'. A bad one raises ValueError, KeyError or re.error."""
    rest = "".join(directive.split(None, 1)[1:])
    match directive.split():
        case ["timeout", "no"]:
            command.timeout = float("inf")
        case ["timeout", seconds] if float(seconds) > 0:
            command.timeout = float(seconds)
        case ["expect", "return", status]:
            command.statuses = [int(status)]
        case ["expect", "signal", names]:
            command.statuses = [-signal.Signals[name] for name in names.split("|")]
        case ["output", "ignore" | "display" as mode]:
            command.output = Output[mode.upper()]
        case ["output", "sort"]:
            command.sort = slice(None)
        case ["output", "sort", width] if width.isdigit():
            command.sort = slice(int(width) or None)
        case ["ignore", _, *_]:
            command.ignored.append(re.compile(rest))
        case ["setenv", _, *_] if rest.find("=") > 0:
            name, value = rest.split("=", 1)
            command.variables[name] = value
        case _:
            raise ValueError(directive)


class Parser:
    def __init__(self) -> None:
        self.steps: list[Command | Remark] = []
        self.pending = Command()

    def close_command(self) -> None:
        """Lines that came without a command are kept for the next one."""
        if self.pending.line.numbers:
            self.steps.append(self.pending)
            self.pending = Command(ignored=list(self.pending.ignored))

    def read(self, line: Line) -> None:
        body = Line(line.text[1:].removeprefix(" "), line.numbers)
        match line.text[:1]:
            case "":
                self.close_command()
            case "#":
                pass
            case "p" | "P" if line.text[1:2] in ("", " "):
                self.steps.append(Remark(body))
            case "$" | "&" as mark:
                self.close_command()
                self.pending.line, self.pending.background = body, mark == "&"
            case "<":
                self.pending.input.append(body.text)
            case ">":
                self.pending.expected.append(body)
            case "!":
                try:
                    apply_directive(body.text, self.pending)
                except (ValueError, KeyError, re.error):
                    raise Fatal(line.numbers[0], f"bad directive {line.text!r}; the directives are timeout N|no, "
                                "expect return N, expect signal NAME, output ignore|display|sort [N], "
                                "ignore REGEX and setenv NAME=VALUE") from None
            case _:
                raise Fatal(line.numbers[0], f"bad line {line.text!r}; a line is empty or starts with # p $ & < > or !")


def parse(lines: list[str]) -> list[Command | Remark]:
    parser = Parser()
    for line in logical_lines(lines):
        parser.read(line)
    parser.close_command()
    if parser.pending.expected:
        raise Fatal(parser.pending.expected[0].numbers[0], "expected output without a command; "
                    "remove the empty line before it")
    return parser.steps
