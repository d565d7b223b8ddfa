"""Strings that may name something of the workspace: `"shop.pay:Card"`, or `"Dear %(name)s"`."""

import re
from collections.abc import Iterator, Sequence

from extractor.languages.python.ledger import Call, Const, last_word, parts_of
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import Symbol
from extractor.languages.python.semantics.values import Unknown, Value

MAX_LENGTH = 200

_NAME = r"[A-Za-z_]\w*"
_DOTTED = re.compile(rf"{_NAME}(?:\.{_NAME})*[.:]{_NAME}(?:\.{_NAME})*")
_NAME_TEMPLATE = re.compile(r"(\w+_)(?:%s|\{\w*\})\w*")
# The fields of `%`, of `format` and `string.Template`, and the tags of Jinja and Django.
_FIELD = re.compile(r"%\(([\w.]+)\)|\$(\w+)|\{[{%]([^{}]*)[%}]\}|\{([\w.\[\]]+)[!:}]")
_TYPE = re.compile(r"[\w.]+(?:\[| ?\|)[\w.\[\], |]+")
_WORD = re.compile(_NAME)
_SEPARATOR = re.compile("[.:]")
_LOADER = re.compile(
    r"_?(import_\w+|\w*_import|resolve_name|locate|load_\w*(class|object)|get_class)"
)
_HOLDS_CODE = re.compile(
    r"(?i).*(class|cls|backend|middleware|engine|factory|handler|processor|loader|plugin|runner"
    r"|storage|serializer|validator)(e?s)?(_path)?"
)
_SETTINGS = re.compile(r"(^|\.)(settings|conf|config)(\.|$)|settings$")
_LABEL = re.compile(r"(?i).*(salt|name|label|key|id|prefix|suffix|tag|namespace|topic|type)s?")
_CLASS_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*")


def mentioned_in(text: str) -> Sequence[str]:
    if len(text) <= MAX_LENGTH and " " not in text:
        if text.isidentifier():
            return (text,)
        if template := _NAME_TEMPLATE.fullmatch(text):
            return (template[1],)
        if _DOTTED.fullmatch(text):
            return _SEPARATOR.split(text)[-1:]
    if len(text) <= MAX_LENGTH and _TYPE.fullmatch(text):
        return _WORD.findall(text)
    return [word for field in _FIELD.findall(text) for word in _WORD.findall(" ".join(field))]


def named_by(text: str, module: PyModule, symbols: Symbols) -> Iterator[Symbol]:
    """What a dotted name leads through."""
    if len(text) > MAX_LENGTH or not _DOTTED.fullmatch(text):
        return
    first, *rest = _SEPARATOR.split(text)
    owner: Value = module.interpreter.find(first, module)
    if not isinstance(owner, PyModule) or owner.name != first:
        return
    for left, name in enumerate(rest, 1 - len(rest)):
        symbol = symbols.attribute(owner, name, module)
        if type(owner := symbol.value) is not PyModule or not left:
            yield symbol
        if isinstance(owner, Unknown) or symbol.kind in ("method", "property"):
            return


def is_meant_as_code(text: str, call: Call | None, target: str, module: str) -> bool:
    """Whether something will import it. Salts, spans and loggers have dotted names too.

    That is told by the words around it: those of the innermost call, or of an assignment.
    """
    rest = _SEPARATOR.split(text)[1:]
    keywords = (
        [k.name or "" for k in call.keywords if Const(text) in parts_of(k.value)] if call else []
    )
    word = keywords[0] if keywords else last_word(call.callee) if call else target
    if call and not keywords and _LOADER.fullmatch(word):
        return True
    if len(rest) < 2 or _LABEL.fullmatch(word):  # Django's models have two parts.
        return False
    is_setting = not call and target.isupper() and _SETTINGS.search(module)
    is_for_code = is_setting or ((keywords or not call) and _HOLDS_CODE.fullmatch(word))
    return ":" in text or bool(is_for_code and _CLASS_NAME.fullmatch(rest[-1]))
