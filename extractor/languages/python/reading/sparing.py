"""Spare libcst the statements of function bodies that can hold no fact.

    def pay(self, cart):
        total = cart.sum()        dropped
        if total > self.limit:    dropped, and its block moves up
            raise Refused(total)  kept: a use
        self.paid = total         kept: an attribute

A statement is kept if it mentions a name that the function calls, raises or catches, for it may be
the use, or bind a local variable that hides the class. Keeping too much is harmless.
"""

import keyword
import re
from collections.abc import Iterator

from extractor.languages.python.matchers import MAKER_WORDS
from extractor.languages.python.reading.lines import NAME_CHARACTER, Line, in_order, statements
from extractor.languages.python.reading.suspicion import ends_wrong, has_odd_characters

# A longer function that only passes on another's class is not followed. Its call is then a gap.
MAX_FOLLOWED_LINES = 15

_NAME = f"{NAME_CHARACTER}++"
_START = f"(?<!{NAME_CHARACTER})"
_NAMES = re.compile(_NAME)
_SPACED_DOT = re.compile(r"\.[ \t\f]+")
_CHAIN = rf"{_START}(?<!\.)({_NAME})(?:\s*+\.{_NAME})*+[\s)]*+"
_WORDS_ONLY = bytes(b if re.match(NAME_CHARACTER, chr(b)) else ord(" ") for b in range(256))
_CALLED = re.compile(rf"{_CHAIN}\(")
_SUBSCRIPTED = re.compile(rf"{_CHAIN}\[")
_SUBSCRIPT_CALL = re.compile(r"\][\s)]*\(")
# Standard modules that are called all the time, and whose names a tree is not likely to take.
_MODULES = (
    "contextlib|copy|ctypes|datetime|functools|importlib|inspect|io|itertools|json|logging|math"
    "|operator|os|pathlib|pickle|re|shutil|sys|threading|time|warnings|weakref"
)
_EVERYDAY = re.compile(rf"import (?:{_MODULES})(?:\.\w+)?|from (?:{_MODULES})[ .][^;]*")
_ALIAS = re.compile(rf"{_START}({_NAME})\s+as\s+({_NAME})")
_FIRST_PARAMETER = re.compile(rf"\(\s*({_NAME})")
_FACT_WORDS = frozenset(["import", "raise", "except", "global", "nonlocal"])
_BRACKETED = re.compile(r"(?<=[\w)\]])(?:\([^()]*\)|\[[^\[\]]*\])")
_RETURNS_A_THING = re.compile(r"\breturn\b\s*(?!(?:None|True|False|not)\b)[^\s;]")
_REACHES_OUT = re.compile(r"global(?:s\(|\s)|modules\[")
_CHANGED = re.compile(
    r"\n(\w++)\.(?:add|append|extend|insert|pop|remove|setdefault|update)\("
    r"|\n(\w++)\[[^\n=]*\] ?=(?!=)"
)
_COMMA_OR_STAR = re.compile(r"(?:[^()]|\([^()]*\))*?(?:[,*]|\([^()]*\()|[^()]*\)\s*\(")


class Vocabulary:
    """The names of one file that matter."""

    def __init__(self, lines: list[Line]) -> None:
        imports = [line.code for line in in_order(lines) if "import" in line.code]
        aliases = {new for old, new in _ALIAS.findall("\n".join(imports)) if old in MAKER_WORDS}
        self.makers = MAKER_WORDS | aliases
        self.has_star = any(re.search(r"import\s*\*", code) for code in imports)
        binding = [
            code for code in (*imports, *_top_level_code(lines)) if not _EVERYDAY.fullmatch(code)
        ]
        self.shared = set(_NAMES.findall("\n".join(binding)))
        """What the module may bind that can be a class of the workspace, or make one."""
        self.changed: set[str] = set()
        """The containers that functions change. `mark_functions` finds them."""
        self._maker_call = re.compile(rf"({'|'.join(sorted(self.makers))})\s*\(")

    def makes_class(self, code: str) -> bool:
        """Whether the code seems to call something that makes a class."""
        for call in self._maker_call.finditer(code):
            before = code[call.start() - 1 : call.start()]
            if before.isalnum() or before == "_":
                continue
            if call[1] != "type" or (before != "." and _COMMA_OR_STAR.match(code, call.end())):
                return True
        return False


def _top_level_code(lines: list[Line]) -> Iterator[str]:
    for line in lines:
        if line.keyword in ("def", "class"):
            yield line.code.partition("(")[0]
        elif line.keyword not in _KEYWORDS and ";" not in line.code:
            yield line.code.rpartition("=")[0]
        else:
            yield line.code
            yield from _top_level_code(line.block)


def mark_functions(lines: list[Line], vocabulary: Vocabulary, *, in_class: bool = False) -> None:
    """Mark the functions that may build a class, or return one when called at import time."""
    decorators = ""
    for line in lines:
        if line.keyword == "def":
            body = in_order([line])
            code = "\n".join([each.code for each in body])
            line.declares = ("class" in code and any(each.keyword == "class" for each in body)) or (
                vocabulary.makes_class(code)
            )
            vocabulary.changed.update(_changed_names(code))
            line.reaches_out = _REACHES_OUT.search(code) is not None
            needs_instance = in_class and not re.search("classmethod|staticmethod", decorators)
            line.whole = line.declares or (
                not needs_instance
                and len(body) <= MAX_FOLLOWED_LINES
                and (line.reaches_out or _RETURNS_A_THING.search(code) is not None)
            )
            if line.whole:
                mark_functions(line.block, vocabulary)
        elif line.block:
            mark_functions(line.block, vocabulary, in_class=in_class or line.keyword == "class")
        decorators = decorators + line.code if line.code[0] == "@" else ""


def _changed_names(code: str) -> set[str]:
    names = {by_call or by_item for by_call, by_item in _CHANGED.findall(code)}
    return {name for name in names if f"\n{name} =" not in code}  # Else it is a local variable.


def spare(lines: list[Line], vocabulary: Vocabulary) -> None:
    for line in lines:
        if line.keyword != "def":
            spare(line.block, vocabulary)
        elif line.block and not line.whole:
            docstring = line.block[:1] if line.block[0].code.lstrip("( ")[:1] == '"' else []
            needed = _Body(line, vocabulary).needed(line.block[len(docstring) :])
            _set_block(line, docstring + needed)


class _Body:
    def __init__(self, header: Line, vocabulary: Vocabulary) -> None:
        lines = [line.code for line in in_order(header.block)]
        code = _SPACED_DOT.sub(".", "\n".join(lines))
        called = set(_CALLED.findall(code))
        if _SUBSCRIPT_CALL.search(code):
            called.update(_SUBSCRIPTED.findall(code))
        self._wanted = {
            *_FACT_WORDS,
            *(called if vocabulary.has_star else called & vocabulary.shared),
        }
        self._wanted.discard("type")  # With three arguments it makes the function whole.
        for line in lines:
            if "raise" in line or "except" in line:
                self._wanted.update(_thrown_names(line))
        self._is_suspect = has_odd_characters(code)
        first = _FIRST_PARAMETER.search(header.code)
        self._own = first[1] if first else None

    def needed(self, lines: list[Line]) -> list[Line]:
        kept: list[Line] = []
        for statement in statements(lines):
            if statement[0].keyword == "match" and statement[0].block:
                cases = statement[0].block
                for case in cases:
                    _set_block(case, self.needed(case.block))
                kept += statement
                continue
            if len(statement) == 1 and not statement[0].block:
                if self._matters(statement[0]):
                    kept.append(self._without_arguments(statement[0]))
                continue
            blocks = [self.needed(line.block) if line.block else [] for line in statement]
            is_scope = statement[-1].keyword == "def" and any(blocks)
            if is_scope or any(map(self._matters, statement)):
                for line, block in zip(statement, blocks, strict=True):
                    _set_block(line, block)
                    self._without_arguments(line)
                kept += statement
            else:
                for block in blocks:
                    kept += block
        return kept

    def _without_arguments(self, line: Line) -> Line:
        if "(" in line.code and _may_be_pruned(line) and not self._looks_wrong(line):
            line.code = _ARGUMENTS.sub(self._pruned, line.code)
        return line

    def _pruned(self, call: re.Match[str]) -> str:
        """Arguments that mention no such name go too, which leaves fewer shapes of line."""
        if self._wanted.isdisjoint(_NAMES.findall(call[0])):
            return "()"
        return f"({_ARGUMENTS.sub(self._pruned, call[0][1:-1])})"

    def _matters(self, line: Line) -> bool:
        code = line.code
        names = code.encode().translate(_WORDS_ONLY).decode().split()
        if not self._wanted.isdisjoint(names):
            return True
        if self._own in names and self._may_set_attribute(code):
            return True
        return self._looks_wrong(line)

    def _looks_wrong(self, line: Line) -> bool:
        code = line.code
        return ends_wrong(code, line.keyword) or (self._is_suspect and has_odd_characters(code))

    def _may_set_attribute(self, code: str) -> bool:
        if "=" not in code and ":" not in code[:-1]:
            return False
        count = 1
        while count:  # Arguments and subscripts hold no target.
            code, count = _BRACKETED.subn("!", code)
        target = code[: code.rfind("=") + 1] if "=" in code else code[:-1]
        return bool(self._own) and any(
            name == self._own for name in _ASSIGNED_ATTRIBUTE.findall(target)
        )


# The arguments of a call, if they nest three deep at most.
_ARGUMENTS = re.compile(r"\((?<=[\w)\]]\()(?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))++\)")
_IS_ANNOTATED = re.compile(rf"{_NAME}\s*\.\s*{_NAME}\s*:")
_KEYWORDS = frozenset([*keyword.kwlist, "case", "match"])
_BEFORE_A_BRACKET = re.compile(r"\b[a-zA-Z]++(?=\()")
_ASSIGNED_ATTRIBUTE = re.compile(rf"{_START}({_NAME})\s*\.\s*{_NAME}\s*(?:=(?!=)|[:,)\]])")
_THROWN = re.compile(rf"\braise\b[\s(]*({_NAME})|\bexcept\b(.*)")


def _thrown_names(code: str) -> Iterator[str]:
    for raised, caught in _THROWN.findall(code):
        yield from _NAMES.findall(raised or caught)


def _may_be_pruned(line: Line) -> bool:
    if line.keyword in ("def", "class", "case") or _IS_ANNOTATED.match(line.code):
        return False  # Its brackets may be parameters, a pattern or part of an annotation.
    return _KEYWORDS.isdisjoint(_BEFORE_A_BRACKET.findall(line.code))


def _set_block(header: Line, block: list[Line]) -> None:
    if header.block and not block:
        header.code += " pass"
    header.block = block
