"""Run the specification in spec/. Each `##` section is a small tree, and all that it must give.

A block marked with a path is a file. The block marked `expect` lists every card:

    shop.Cold(shop.Bin) kind=dataclass fields=size,label

A card's bases stand in brackets. Its other facts are compared only where they are given.
Each gap is marked in the source, with a comment such as `# gap: no-card`.
"""

import re
import shlex
from pathlib import Path

import pytest

BLOCK = re.compile(r"^```(?:\w+ )?(\S+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CARD = re.compile(r"(\S+?)\((.*?)\)(.*)")


def sections():
    for file in sorted(Path(__file__).with_name("spec").glob("*.md")):
        for section in file.read_text(encoding="utf-8").split("\n## ")[1:]:
            title = section.partition("\n")[0]
            yield pytest.param(dict(BLOCK.findall(section)), id=f"{file.stem}: {title}")


def short(name):
    return name.removeprefix("builtins.")


def describe(item):
    match type(item).__name__:
        case "Use":
            return f"{item.kind}:{short(item.name)}"
        case "Variant":
            return f"{item.guard}:{'+'.join(map(short, item.bases))}"
        case "str":
            return short(item)
    return getattr(item, "name", str(item))


def fact(owner, key):
    """`fields` gives the names of the fields, and `fields.size.type` one fact of one of them."""
    first, _, rest = key.partition(".")
    value = getattr(owner, first)
    if rest:
        name, _, rest = rest.partition(".")
        return fact(next(each for each in value if each.name == name), rest)
    return ",".join(map(describe, value)) if isinstance(value, tuple) else describe(value)


@pytest.mark.parametrize("files", list(sections()))
def test_spec(files, model_of):
    files = dict(files)
    lines = files.pop("expect").replace("\n  ", " ").splitlines()
    model = model_of(files)
    expected = [CARD.fullmatch(line).groups() for line in lines]
    assert sorted(f"{card.name}({fact(card, 'bases')})" for card in model.cards) == sorted(
        f"{name}({bases.replace(' ', '')})" for name, bases, _ in expected
    )
    assert sorted((gap.path, gap.line, gap.kind) for gap in model.gaps) == sorted(
        (path, number, kind)
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for kind in re.findall(r"# gap: (\S+)", line)
    )
    cards = {card.name: card for card in model.cards}
    for name, _, facts in expected:
        wanted = dict(pair.split("=", 1) for pair in shlex.split(facts))
        assert {key: fact(cards[name], key) for key in wanted} == wanted, name
