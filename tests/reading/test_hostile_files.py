"""What CPython accepts gives its classes. What it does not is a gap with a place and a cause."""

import pytest

from extractor.languages.python.reading.repairs import MAX_STATEMENT

CLEAN = 'class Thé(KeyError):\n    """Très chaud."""\n    def brew(self):\n        self.x = 1\n'
LATIN = "# -*- coding: latin-1 -*-\n" + CLEAN


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(("\ufeff\n" + CLEAN).encode(), id="BOM"),
        pytest.param(("\n" + CLEAN).replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(LATIN.encode("latin-1"), id="coding line"),
        pytest.param(LATIN.replace("\n", "\r\n").encode("latin-1"), id="coding line and CRLF"),
        pytest.param(("\n" + CLEAN).replace("\n", "\r").encode(), id="CR"),
        pytest.param(("\n" + CLEAN).replace("    ", "\t").encode(), id="tabs"),
        pytest.param(("\f\n\f" + CLEAN).encode(), id="form feeds"),
        pytest.param(("\\\n" + CLEAN).encode(), id="lone backslash"),
        pytest.param(("\n" + CLEAN).replace("Thé", "\uff34he\u0301").encode(), id="not NFKC"),
        pytest.param(("# \u2028\x85\x1c\n" + CLEAN.rstrip()).encode(), id="false line ends"),
    ],
)
def test_however_it_is_saved_the_model_is_the_same(model_of, data):
    clean = model_of({"a.py": ("\n" + CLEAN).encode()})
    assert [card.name for card in clean.cards] == ["a.Thé"]
    assert model_of({"a.py": data}) == clean


def around(statement):
    return {"a.py": f"class A: pass\n{statement}\nclass Z(A): pass\n".encode()}


def chain(link):
    """As long as a statement may be."""
    return link * ((MAX_STATEMENT - 20) // len(link))


VALID = {
    "match": "match x:\n case A(y=[1, *z]) | {'k': z} if z: pass",
    "words in patterns": "match x:\n case 'a' 'b' | -1 | None | a.b | {a.b: c, 'k': 1+2j}: pass",
    "attributes of literals": "x = None.__class__, 1 .real, 1.5e-3.real, 'a'\t'b'.upper()",
    "soft keywords": "match = case = type = lazy = 1\nmatch(x)[0]: int = 1",
    "bracketed target": "(x): int\n(y.z): int = 1",
    "except star": "try: pass\nexcept* OSError: pass",
    "3.12": "type T[U] = list[U]\ndef f[*Ts, **P](x): return f'{x['a']:{'>'}{\n1 # }\n}}'",
    "3.13": "def f[T: int = bool](): pass",
    "3.14": "try: x = t'{a}' t'b'\nexcept KeyError, OSError: pass",
    "3.15": "lazy import json\nlazy from os import sep\nx = [*a for a in b], {**a for a in b}",
    "9,000 terms": "x = " + " + ".join(["1"] * 9000),
    "unary": f"x = {chain('-')}1",
    "lambdas": f"x = {chain('lambda:')}1",
    "calls": f"x = f{chain('()')}",
    "attributes": f"x = f{chain('.a')}",
    "ternaries": f"x = {chain('1 if a else ')}1",
    "past the limit": f"x = {chain('-') * 5}1",
    "spaced attributes": "def f():\n y = a" + " . a" * 60_000,
    "600 elifs": "if a: pass\n" + "elif a == 1: pass\n" * 600,
    "50,000 entries": "T = {\n" + "".join(f"'k{n}': {n},\n" for n in range(50_000)) + "}",
    "3,001 strings": "x = (" + "'a'\n" * 3001 + ")",
    "nested f-strings": "x = " + "f'{" * 140 + "1" + "}'" * 140,
    "200 brackets": "x = " + "[" * 200 + "]" * 200,
    "99 blocks": "".join(f"{' ' * n}if a:\n" for n in range(99)) + " " * 99 + "pass",
}


@pytest.mark.parametrize("statement", VALID.values(), ids=VALID)
def test_valid_code_costs_nothing(model_of, statement):
    model = model_of(around(statement))
    assert [(card.name, card.line) for card in model.cards] == [
        ("a.A", 1),
        ("a.Z", 3 + statement.count("\n")),
    ]
    assert model.gaps == ()


def test_a_long_run_of_strings_keeps_its_text(model_of):
    model = model_of(around("X = (" + "'a'\n" * 3001 + ")"))
    assert model.constants[0].value == f'"{"a" * 3001}"'


def test_a_starred_base_after_a_keyword(model_of):
    model = model_of(around("B = (A,)\nclass M(type): pass\nclass C(metaclass=M, *B): pass"))
    assert (model.cards[1].bases, model.cards[1].metaclass, model.gaps) == (("a.A",), "a.M", ())


NAMES = ", ".join(f"name_{number}" for number in range(5000))


def test_a_long_import_is_read_whole(model_of):
    model = model_of({"a.py": f"from b import ({NAMES}, B)\nclass A(B): pass"})
    assert (model.cards[0].bases, model.gaps) == (("b.B",), ())


def test_a_class_that_holds_a_long_table_keeps_its_card(model_of):
    model = model_of(around(f"B = type('B', (A,), dict(table=[{NAMES}]))"))
    assert (model.cards[1].bases, model.files[0].outcome) == (("a.A",), "modelled")


LOST = {
    "bracketed target": ("y = 1; (x): int", "lost-statement"),
    "bracketed target of a call": ("y = 1; (x): int = make()", "unreadable"),
    "long signature": (f"def f({NAMES}):\n A = 1", "lost-statement"),
    "long line of statements": (chain("a = 1;") * 2 + "b = 2", "lost-statement"),
    "class in a long table": (f"x = [{NAMES}, type('B', (), {{}})]", "unreadable"),
}


@pytest.mark.parametrize(("statement", "kind"), LOST.values(), ids=LOST)
def test_what_the_parser_cannot_take_costs_one_statement(model_of, statement, kind):
    model = model_of(around(statement))
    assert [card.bases for card in model.cards] == [(), ("a.A",)]
    assert [(gap.line, gap.kind) for gap in model.gaps] == [(2, kind)]


INVALID = {
    "syntax error": (b"x = 1\nclass A(: pass", 2, "syntax error"),
    "no block": (b"x = 1\nclass A:\nx = 1", 2, "a block is missing"),
    "bad indent": (b"if x:\n    a\n  b", 3, "indentation"),
    "stray clause": (b"x = 1\nelse: pass", 2, "out of place"),
    "open string": (b"x = 1\ny = '''a\n", 2, "never closed"),
    "conflict": (b"x = 1\n<<<<<<< HEAD\nx = 2\n=======\nx = 3\n>>>>>>> b\n", 2, "merge conflict"),
    "conflict in a body": (b"def f():\n a\n<<<<<<< HEAD\n b\n=======\n", 3, "merge conflict"),
    "Python 2": (b"def f():\n    print 'x'", 2, "Python 2"),
    "error in a body": (b"def f():\n    x = 1\n    return x +", 3, "syntax error"),
    "half a choice": (b"def f():\n    x = 1 if y", 2, "syntax error"),
    "keyword first": (b"def f():\n    g(a=1, 2)", 2, "syntax error"),
    "unlike brackets": (b"def f():\n    x = [1, 2)", 2, "syntax error"),
    "last dot": (b"def f():\n    x = a.", 2, "syntax error"),
    "error in a case": (b"match x:\n    case a + b: pass", 2, "syntax error"),
    "call as a target": (b"def f():\n    g(x) = 1", 2, "cannot be assigned to"),
    "constant as a target": (b"for None in x: pass", 1, "cannot be assigned to"),
    "call as a keyword": (b"f(g()=1)", 1, "a name is expected"),
    "dotted keyword": (b"f(a.b=1)", 1, "a name is expected"),
    "dotted function": (b"def a.b(): pass", 1, "a name is expected"),
    "string as a module": (b"import 'a'", 1, "a name is expected"),
    "constant as an attribute": (b"x = a.None", 1, "a name is expected"),
    "faulty escape": (b"x = '\\N{NO SUCH NAME}'", 1, "faulty escape"),
    "binary": (b"\x7fELF\0\0", 1, "binary"),
    "UTF-16": ("class A: pass".encode("utf-16"), 1, "save it as UTF-8"),
    "Latin-1": (b"x = 1\ny = 'caf\xe9'", 2, "can't decode byte 0xe9"),
    "unknown coding": (b"# coding: uft-8", 1, "unknown encoding: uft-8"),
    "no text coding": (b"# coding: hex", 1, "not a text encoding"),
    "error in deep brackets": (b"x = " + b"f([" * 95 + b"1 1" + b"])" * 95, 1, "syntax error"),
    "too many brackets": (b"x = " + b"(" * 9000 + b")" * 9000, 1, "limit of 200"),
    "too many blocks": (b"".join(b" " * n + b"if a:\n" for n in range(200)), 102, "limit of 100"),
    "too many f-strings": (b"f'{" * 9000 + b"1" + b"}'" * 9000, 1, "limit of 150"),
}


@pytest.mark.parametrize(("data", "line", "words"), INVALID.values(), ids=INVALID)
def test_an_invalid_file_is_one_gap(model_of, data, line, words):
    model = model_of({"bad.py": data, "good.py": "class A: pass"})
    assert [card.name for card in model.cards] == ["good.A"]
    (gap,) = model.gaps
    assert (gap.path, gap.line, gap.kind) == ("bad.py", line, "unreadable")
    assert words in gap.reason
