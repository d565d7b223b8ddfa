"""Seeded projects, whose commands and tasks are compared with those of click, typer and Celery."""

import random

import pytest

import extractor

CLICK_HEAD = """
import click
@click.group(<<|"other">>)
def main(): ...
@main.group()
def db_group(): ...
"""
CLICK = [
    "@ON.command(<<|'named#'|name='named#'>>)\n@click.option('--x')\ndef Run_it#<<|_cmd>>(x): ...",
    "@click.command()\ndef c#(): ...\nON.add_command(c#<<|, 'as#'|, name='as#'>>)",
    "def c#(): ...\nON.command('late#')(c#)",
    "def c#(): ...\nON.add_command(click.Command('made#', callback=c#))",
    "@click.command()\ndef c#(): ...\n"
    "ON.add_command(click.Group('g#', commands=<<[c#]|{'key#': c#}>>))",
    "def attach#(group):\n    @group.command()\n    def c#(): ...\nattach#(ON)",
    "@click.command()\ndef c#(): ...\n@click.command()\ndef d#(): ...\n"
    "for each in (c#, d#):\n    ON.add_command(each)",
    """
    @ON.command(**{'name': 'named#'})
    def c#(): ...
    """,
    """
    from functools import partial
    make# = partial(ON.command, help='')
    @make#()
    def c#(): ...
    """,
]
TYPER = [
    "@app.command(<<|'named#'>>)\ndef run_it#_cmd(): ...",
    "t# = typer.Typer(<<|name='own#'>>)\n@t#.command()\ndef c#(): ...\n"
    "app.add_typer(t#<<|, name='given#'>>)",
]
CELERY = [
    "@<<app.task|shared_task>><<|()|(bind=True)|(name='named#')>>\ndef t#(*given): ...",
    "def t#(): ...\n<<|x# = >>app.task(t#<<|, name='named#'>>)",
    "def t#(): ...\n<<|x# = >><<app.task|shared_task>>(<<|name='named#'>>)(t#)",
    "class T#(Task):\n    <<pass|name = 'named#'>>\n<<|x# = >>app.register_task(T#())",
    "def attach#(to):\n    @to.task\n    def t#(): ...\nattach#(app)",
    """
    bound# = app.task(bind=True)
    @bound#
    def t#(self): ...
    """,
    """
    from functools import partial
    bound# = partial(shared_task, bind=True)
    @bound#()
    def t#(self): ...
    """,
]
PROJECT = """
[project]
name = "depot"
version = "1"
scripts = { depot = "by_click:main", yard = "by_typer:app", once = "by_typer:single" }
"""


@pytest.mark.parametrize("seed", range(3))
def test_commands_and_tasks(tree, ask, drawn, seed):
    rng = random.Random(seed)
    commands = [each.replace("ON", on) for each in CLICK for on in ("main", "db_group")]
    single = "single = typer.Typer()\n@single.command()\ndef only(): ..."
    root = tree(
        {
            "pyproject.toml": PROJECT,
            "by_click.py": drawn([CLICK_HEAD], rng) + drawn(commands, rng),
            "by_typer.py": f"import typer\napp = typer.Typer()\n{drawn(TYPER * 3, rng)}{single}",
            "jobs.py": "from celery import Celery, Task, shared_task\napp = Celery('depot')\n"
            + drawn(CELERY * 3, rng),
        }
    )
    model = extractor.extract(root)
    for kind, keys in ask("commands", root).items():
        assert sorted(each.key for each in model.handlers if each.kind == kind) == sorted(keys)
    assert not [gap for gap in model.gaps if gap.kind == "framework"]
