"""Run in a project's folder: print the commands of its scripts, and its Celery tasks."""

import json
import os
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import typer


def typed(command, words):
    if command.callback:
        yield " ".join(words)
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from typed(command.get_command(None, name), [*words, name])


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    found = {"command": []}
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    for script, target in project["scripts"].items():
        held = resolve_name(target)
        command = typer.main.get_command(held) if isinstance(held, typer.Typer) else held
        found["command"] += typed(command, [script])
    found["task"] = [n for n in resolve_name("jobs:app").tasks if not n.startswith("celery.")]
    print(json.dumps(found))
