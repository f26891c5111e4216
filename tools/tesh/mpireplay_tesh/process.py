"""Turns a command's text into a process, and the process into an outcome."""

import contextlib
import math
import os
import re
import signal
import subprocess
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

VARIABLE = re.compile(r"\$(?:\{(?P<braced>\w+)(?::=(?P<default>[^}]*))?\}|(?P<bare>\w+))")


def substitute(text: str, variables: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        if found["bare"]:
            return variables.get(found["bare"], "")
        return variables.get(found["braced"], found[0] if found["default"] is None else found["default"])

    return VARIABLE.sub(value, text)


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


@dataclass
class Outcome:
    status: int | None  # None after a timeout
    output: str


class Process:
    """A running command. A thread feeds and drains its pipes, so that it goes on while others are awaited."""

    def __init__(self, words: list[str], stdin: str, folder: Path, variables: Mapping[str, str], limit: float) -> None:
        self.child = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                      cwd=folder, env=variables, start_new_session=True)
        self.outcome = Outcome(None, "")
        self.watcher = threading.Thread(target=self.watch, args=(stdin, limit), daemon=True)
        self.watcher.start()

    def watch(self, stdin: str, limit: float) -> None:
        try:
            printed, _ = self.child.communicate(encode(stdin), None if math.isinf(limit) else limit)
            self.outcome.status = self.child.returncode
        except subprocess.TimeoutExpired as late:
            self.kill()
            printed = late.output or b""
        self.outcome.output = printed.decode(errors="surrogateescape")

    def finish(self) -> Outcome:
        self.watcher.join()
        return self.outcome

    def kill(self) -> None:
        """Ends the command, if it still runs, with all that it started."""
        if self.child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
