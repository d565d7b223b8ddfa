"""The places in Python where a name says that a text is a secret.

    password = "oboe"                     connect(password="oboe")      {"password": "oboe"}
    os.getenv("PASSWORD", "oboe")         password == "oboe"            SecretStr("oboe")

A hidden value is unknown to the interpreter, so two of them never count as equal.
"""

import re

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Const,
    Display,
    Expr,
    Keyword,
    Lambda,
    Operation,
    Verbatim,
)
from extractor.languages.secrets import is_secret, looks_random, secrecy_of, without_passwords
from extractor.model.secrets import HIDDEN, Secret

_WRAPPER = re.compile(r"Secret(Str|Bytes)?|Fernet|\w*(Basic|Digest)Auth")
_LOOKS_UP = re.compile(r"(?i:.*env.*|_?get.*|.*(conf|config|settings?))|pop|str|setattr|setdefault")
_CONVERTS = re.compile(r".*(code|hex|hash|password).*|[Ff]ield|bytes|str|dedent|Option|ib")
_VALUE_KEYWORDS = ("default", "default_factory", "fallback", "value", "initial", "server_default")
_CHOICES = ("or", "and", "+", "f")
_COMPARISONS = ("==", "!=", "in", "not in")


class Secrets:
    """Hides those of one file, and keeps a list of them for `diff`."""

    def __init__(self) -> None:
        self.found: list[Secret] = []

    def in_text(self, text: str, line: int) -> str:
        if text.isidentifier():
            return text
        passwords: list[str] = []
        text = without_passwords(text, passwords)
        for password in passwords:
            self.found.append(Secret(line, "", password))
        return text

    def in_formatted(self, parts: list[Expr], line: int) -> list[Expr]:
        """The URL in `f"postgres://{user}:oboe@{host}"` spans several parts."""
        texts = {
            i: p.value for i, p in enumerate(parts) if type(p) is Const and type(p.value) is str
        }
        pieces = self.in_text("\0".join(texts.values()), line).split("\0")
        hidden = dict(zip(texts, pieces, strict=True)) if len(pieces) == len(texts) else {}
        return [Const(hidden[i]) if i in hidden else part for i, part in enumerate(parts)]

    def under(self, target: Expr, value: Expr, line: int, annotation: Expr | None = None) -> Expr:
        """The value that a variable, a parameter or an item gets."""
        if type(value) is str:
            return value
        if type(target) is type(value) is Display and len(target.items) == len(value.items):
            pairs = zip(target.items, value.items, strict=True)
            return Display(value.kind, tuple(self.under(*pair, line) for pair in pairs))
        name = "secret" if annotation and _is_wrapper(annotation) else _name_of(target)
        if type(value) is Display and name.lower().endswith("auth"):
            match value:
                case Display(kind="tuple", items=(user, Const() as word)) if "." not in str(word):
                    return Display("tuple", (user, self._hidden("password", word, line)))
        return self._hidden(name, value, line) if secrecy_of(name) else value

    def in_call(self, call: Call) -> Call:
        """Its keywords are done already."""
        arguments, callee = call.arguments, _name_of(call.callee)
        if callee[:1].isupper() and _WRAPPER.fullmatch(callee):
            last = [self._hidden("secret", each, call.line) for each in arguments[-1:]]
            named = self._in_keywords("secret", call)
            return Call(call.callee, (*arguments[:-1], *last), named, call.line)
        if len(arguments) + len(call.keywords) < 2:
            return call
        if callee in ("compare_digest", "constant_time_compare") and len(arguments) == 2:
            both = self.in_comparison(Operation("==", arguments), call.line).operands
            return Call(call.callee, both, call.keywords, call.line)
        for at, key in enumerate(arguments[:2]):
            if type(key) is Const and type(name := key.value) is str and secrecy_of(name):
                if len(arguments) == at + 2 and (name.isupper() or _LOOKS_UP.fullmatch(callee)):
                    arguments = (*arguments[:-1], self._hidden(name, arguments[-1], call.line))
                return Call(call.callee, arguments, self._in_keywords(name, call), call.line)
        return call

    def in_comparison(self, test: Operation, line: int) -> Operation:
        if test.operator not in _COMPARISONS:
            return test
        left, right = test.operands
        if test.operator in ("==", "!="):  # `"sub" in token` asks for a key.
            left = self.under(right, left, line)
        return Operation(test.operator, (left, self.under(left, right, line)))

    def _hidden(self, name: str, value: Expr, line: int) -> Expr:
        def each(items: tuple[Expr, ...], start: int = 0, step: int = 1) -> tuple[Expr, ...]:
            chosen = range(start, len(items), step)
            return tuple(
                self._hidden(name, e, line) if i in chosen else e for i, e in enumerate(items)
            )

        match value:
            case Const(value=str(text)) if is_secret(text, name):
                self.found.append(Secret(line, name, text))
                return Verbatim(f'"{HIDDEN}"')
            case Verbatim(text=text) if text.startswith('b"') and is_secret(text[2:-1], name):
                self.found.append(Secret(line, name, text))
                return Verbatim(f'b"{HIDDEN}"')
            case Display(kind="dict"):
                return Display("dict", each(value.items, 1, 2))
            case Display():
                return Display(value.kind, each(value.items))
            case Operation(operator="if"):
                return Operation("if", each(value.operands, 0, 2))
            case Operation() if value.operator in _CHOICES:
                return Operation(value.operator, each(value.operands))
            case Lambda():
                return Lambda(value.parameters, self._hidden(name, value.body, line))
            case Attribute():
                return Attribute(self._hidden(name, value.owner, line), value.name)
            case Call(callee=callee, arguments=arguments):
                word = _name_of(callee)
                first = arguments[0].value if arguments and type(arguments[0]) is Const else None
                if len(arguments) > 1 and (_LOOKS_UP.fullmatch(word) or str(first).isupper()):
                    arguments = each(arguments, 1 + word.endswith("attr"))
                elif first is None or looks_random(str(first)) or _converts(callee, word):
                    arguments = each(arguments, 0, len(arguments) + 1)
                named = self._in_keywords(name, value)
                return Call(self._hidden(name, callee, line), arguments, named, value.line)
        return value

    def _in_keywords(self, name: str, call: Call) -> tuple[Keyword, ...]:
        return tuple(
            Keyword(each.name, self._hidden(name, each.value, call.line))
            if each.name in _VALUE_KEYWORDS
            else each
            for each in call.keywords
        )


def is_secret_target(target: Expr) -> bool:
    return bool(secrecy_of(_name_of(target)))


def _converts(callee: Expr, word: str) -> bool:
    """The argument of `"oboe".encode("ascii")` is no secret."""
    is_method_of_text = type(callee) is Attribute and word in ("encode", "decode")
    return not is_method_of_text and _CONVERTS.fullmatch(word) is not None


def _name_of(expr: Expr) -> str:
    """The name that says what an expression holds: `token` for `headers.get("token")`."""
    if type(expr) is str:
        return expr.rpartition(".")[2]
    match expr:
        case (
            Attribute(name=name)
            | Const(value=str(name))
            | Operation(operator="[]", operands=(_, Const(value=str(name))))
            | Call(arguments=(Const(value=str(name)), *_))
        ):
            return name
    return ""


def _is_wrapper(annotation: Expr) -> bool:
    match annotation:
        case str():
            return _WRAPPER.fullmatch(_name_of(annotation)) is not None
        case Operation(operands=parts) | Display(items=parts):
            return any(map(_is_wrapper, parts))
    return False
