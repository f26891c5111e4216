"""Puts what commands printed in the place of their expected output."""

import shutil
from pathlib import Path

from .script import Command


def corrected(lines: list[str], corrections: list[tuple[Command, list[str]]]) -> list[str]:
    """New output goes where the old began, or else right after its command. All other lines stay."""
    replacements = [[line] for line in lines]
    for command, printed in corrections:
        old = [number for line in command.expected for number in line.numbers]
        for number in old:
            replacements[number - 1] = []
        place = old[0] if old else command.line.numbers[-1]
        replacements[place - 1] += [f"> {line}" if line else ">" for line in printed]
    return [line for group in replacements for line in group]


def save(path: Path, lines: list[str]) -> None:
    """An interrupted write leaves the old file whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.new")
    try:
        draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", errors="surrogateescape")
        shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
