"""The scanner agrees with CPython, and the shortcuts change no ledger."""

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
from extractor.languages.python.ledger import ClassStatement
from extractor.languages.python.reading.lines import in_order, scan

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


def classes(fact):
    if isinstance(fact, ClassStatement):
        yield fact.line, fact.name
    parts = msgspec.structs.astuple(fact) if isinstance(fact, msgspec.Struct) else fact
    for part in parts if isinstance(parts, tuple) else ():
        yield from classes(part)


@pytest.mark.parametrize("seed", range(3))
def test_lines_and_classes_are_where_cpython_has_them(seed):
    valid = 0
    for text in programs(seed):
        if (tree := parsed(text)) is None:
            with suppress(UnreadableError):  # Any other exception fails the test.
                reading.read(text.encode())
            continue
        valid += 1
        expected = [(n.lineno, n.name) for n in ast.walk(tree) if isinstance(n, ast.ClassDef)]
        assert sorted(classes(reading.read(text.encode()))) == sorted(expected), text
        with suppress(IndentationError):  # Before 3.12, tokenize misreads a lone backslash.
            lines = [line.number for line in in_order(scan(text).lines)]
            assert lines == list(first_lines(text)), text
    assert valid > 75
