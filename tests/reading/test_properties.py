"""The reader agrees with CPython on lines, classes, calls, imports and assigned attributes."""

import ast
import io
import random
import tokenize
import warnings
from contextlib import suppress
from textwrap import indent

import msgspec
import pytest

from extractor.languages.base import UnreadableError
from extractor.languages.python import reading
from extractor.languages.python.ledger import Call, ClassStatement
from extractor.languages.python.reading.lines import scan
from extractor.languages.python.semantics.bodies import steps_of

SIMPLE = [
    "x = 'a#' \"b'\" r'\\'', rb'\\\\'  # it's",
    "x = '''\nclass No: \\''' \"\n'''",
    "x = f'{a!r:>{w}} {{ \\N{EM DASH} {b[\"#\"]}' + fr'\\{c}'",
    "x = [\n  1,  # ]\n\n{2: (3)},\n]",
    "x = 1.e5 + \\\n  0xF if'a'else 2j",
    "self.a = Made(); self.b: Other = None",
    "self.c, (self.d, y) = pair",
    "self.items[Made()] = y.attribute = 1",
    "Made = y",
    "y = (Other := 1)",
    "print(lambda Made: Made(), [Other() for Other in y])",
    "(Made)(Other[int]())",
    "raise Refused('no') from error",
    "import other as Other",
    "global Made",
    "del Other",
    "y = (Made . \n make ()) if 1. else ...",
    "(y): int",
    "return Made()",
    "K = type('K', (Made,), {})",
    "if y: self.e = 1",
    "class Flat(Made): pass",
    "y = f(\n 1,\n g(\n  h()), k=(\n  a\n  .b()\n  .c()),\n *[\n  d()\n ].pop(),\n)",
    "y = '''\n'''.join(a()) + \\\n b() if c() else f'{d()!r:{e()}}'",
]
HEADERS = [
    "class C(Made):",
    "@mark\ndef f(self, y: Other = ':'):",
    "async def g(self):",
    "if y: pass\nelif Made(): pass\nelse:",
    "for Other in y:",
    "while y[1:]:",
    "with y as self.f:",
    "try: y\nexcept (Refused, Other) as Made:",
    "try: y\nfinally:",
]
NOISE = ["\\\n", "\n", "\f", "\t", " ", "#", '"', "'", "{", "}", "f", "r", ":", "\\", ";", "(", "é"]


def block(chance, depth):
    parts = []
    for _ in range(chance.randint(1, 3)):
        if depth and chance.random() < 0.6:
            parts.append(f"{chance.choice(HEADERS)}\n{indent(block(chance, depth - 1), '  ')}")
        else:
            parts.append(chance.choice(SIMPLE))
    return "\n".join(parts)


def programs(seed):
    """Random programs, some with a character or two thrown in."""
    chance = random.Random(seed)
    for _ in range(150):
        body = f"class M:\n def m(self):\n{indent(block(chance, 2), '  ')}\n{block(chance, 2)}\n"
        for _ in range(chance.choice([0, 0, 1, 2])):
            at = chance.randrange(len(body) - 1)
            body = body[:at] + chance.choice(NOISE) + body[at:]
        yield f"from shop import Made, Other, Refused\n{body}"


def parsed(text):
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        return ast.parse(text)


def first_lines(text):
    starts = True
    skipped = (tokenize.NL, tokenize.COMMENT, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type not in skipped:
            if starts and token.type != tokenize.NEWLINE:
                yield token.start[0]
            starts = token.type == tokenize.NEWLINE


def facts_in(part):
    if isinstance(part, msgspec.Struct):
        yield part
        part = msgspec.structs.astuple(part)
    for each in part if isinstance(part, tuple) else ():
        yield from facts_in(each)


def facts(text):
    ledger = reading.read(text.encode())
    return list(facts_in((ledger.body, *map(steps_of, ledger.bodies))))


@pytest.mark.parametrize("seed", range(3))
def test_lines_classes_and_calls_are_where_cpython_has_them(seed):
    valid = 0
    for text in programs(seed):
        if (tree := parsed(text)) is None:
            with suppress(UnreadableError):  # Any other exception fails the test.
                reading.read(text.encode())
            continue
        valid += 1
        expected = [(n.lineno, n.name) for n in ast.walk(tree) if isinstance(n, ast.ClassDef)]
        found = facts(text)
        classes = [(each.line, each.name) for each in found if isinstance(each, ClassStatement)]
        assert sorted(classes) == sorted(expected), text
        # A call with no line is part of the summary of an attribute.
        calls = [each.line for each in found if isinstance(each, Call) and each.line]
        assert sorted(calls) == sorted(
            n.lineno for n in ast.walk(tree) if isinstance(n, ast.Call)
        ), text
        with suppress(IndentationError):  # Before 3.12, tokenize misreads a lone backslash.
            lines = [line.number for line in scan(text).in_order]
            assert lines == list(first_lines(text)), text
    assert valid > 75


GUARDS = [
    "if sys.platform == 'win32':",
    "if sys.version_info < (3, 0):",
    "if TYPE_CHECKING:",
    "if __name__ == '__main__':",
    "if y: pass\nelse:",
    "if True: pass\nelif y:",
    "for y in ():",
    "for y in 'ab':\n  continue",
    "for y in z: pass\nelse:",
    "while False:",
    "if y:\n  raise KeyError",
    "try: import json\nexcept ImportError:",
    "try: raise KeyError\nfinally:",
    "try: pass\nexcept KeyError: pass\nelse:",
    "with suppress(ImportError):",
    "match y:\n case [1]:",
    "def inner():",
]
ASSIGNMENTS = [
    "self.a{} = 1",
    "self.a{}: int = 1",
    "y, (self.a{}, z) = y",
    "for self.a{} in y: pass",
    "with y as self.a{}: pass",
]
METHODS = [
    "def run(self):",
    "async def go(self):",
    "@size.setter\ndef size(self, y):",
    "def run(self):",
]


def guarded(chance, statement, guards=GUARDS):
    for guard in chance.sample(guards, chance.randint(0, 3)):
        statement = f"{guard}\n{indent(statement, '  ')}"
    return statement


@pytest.mark.parametrize("seed", range(3))
def test_imports_and_attributes_count_wherever_they_stand(seed, model_of):
    chance = random.Random(seed)
    parts = ["import sys\nfrom typing import TYPE_CHECKING\nfrom contextlib import suppress"]
    for number in range(60):
        statement = f"import library_{number}"
        parts.append(guarded(chance, statement, [*GUARDS, "class Inner:"]))
    parts.append("class Owner:\n  @property\n  def size(self): pass")
    for number in range(60):
        body = guarded(chance, chance.choice(ASSIGNMENTS).format(number))
        parts.append(indent(f"{chance.choice(METHODS)}\n{indent(body, '  ')}", "  "))
    text = "\n".join(parts) + "\n"
    nodes = list(ast.walk(ast.parse(text)))
    model = model_of({"a.py": text})
    imports = {(n.lineno, n.names[0].name) for n in nodes if isinstance(n, ast.Import)}
    assert {(i.line, i.name) for i in model.modules[0].imports if not i.names} == imports
    (owner,) = [card for card in model.cards if card.name == "a.Owner"]
    stored = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }
    assert {attribute.name for attribute in owner.attributes} == stored
