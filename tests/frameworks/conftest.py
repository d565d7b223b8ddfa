import json
import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest


class Found:
    """A model's tables, handlers and gaps as short texts."""

    def __init__(self, model):
        self.model = model
        self.cards = {card.short_name: card for card in model.cards}
        self.tables = {name: card.table for name, card in self.cards.items() if card.table}
        self.handlers = {each.label: each for each in model.handlers}
        self.targets = {label: each.target for label, each in self.handlers.items()}
        self.gaps = [gap.reason for gap in model.gaps if gap.kind == "framework"]

    def columns(self, name):
        return " ".join(c.name + "*" * c.primary_key for c in self.tables[name].columns)

    def relations(self, name):
        return {each.name: f"{each.kind} {each.target}" for each in self.tables[name].relations}

    def guards(self, label):
        return [guard.rpartition(".")[2] for guard in self.handlers[label].guards]

    def generated(self, name):
        card = self.cards[name]
        return {each.name for each in (*card.attributes, *card.methods) if each.generated_by}


@pytest.fixture
def found(model_of):
    return lambda files: Found(model_of(files))


@pytest.fixture
def ask():
    """What a script in `judges`, which runs the project in a process of its own, prints."""

    def run(judge, root, *arguments, **environment):
        script = Path(__file__).parent / "judges" / f"{judge}.py"
        done = subprocess.run(
            [sys.executable, "-B", script, *arguments],
            cwd=root,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return json.loads(done.stdout)

    return run


@pytest.fixture
def drawn():
    """Join pieces of source in a random order.

    In a piece, `#` becomes a number of its own, each `?` another letter from a to f, and
    `<<x|y>>` one of its choices.
    """

    def join(pieces, rng):
        texts = []
        for number, piece in enumerate(rng.sample(pieces, len(pieces))):
            text = re.sub(r"<<(.*?)>>", lambda m: rng.choice(m[1].split("|")), dedent(piece))
            for letter in rng.sample("abcdef", 6):
                text = text.replace("?", letter, 1)
            texts.append(text.replace("#", str(number)))
        return "\n".join(texts) + "\n"

    return join
