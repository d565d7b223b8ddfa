"""Which statements of a large host are worth walking, when only its users are judged."""

from collections.abc import Collection

from extractor.languages.base import Skimming
from extractor.languages.python.conventions import CONVENTIONS
from extractor.languages.python.ledger import (
    Body,
    Call,
    Function,
    If,
    Loop,
    Step,
    Try,
    encoded,
    last_word,
    parts_of,
)
from extractor.languages.python.semantics.scopes import PyModule


def callees_of_note(node: Function, module: PyModule, skimming: Skimming) -> set[str] | None:
    """Those that its body may call. None if all of the body matters."""
    if module.unit not in skimming.units or node.name in CONVENTIONS.catch_alls:
        return None
    body = module.bodies.of(node)
    text = bytes(body.steps)
    return {
        word
        for word in skimming.callees.keys() & _resolvable(node, body)
        if any(key.encode() in text for key in skimming.callees[word])
    }


def is_of_note(step: Step, callees: Collection[str]) -> bool:
    """The blocks within it are judged by themselves."""
    written: object = step
    if type(step) is Function:
        return True
    if type(step) is If:
        written = tuple([arm.test for arm in step.arms])
    elif type(step) is Loop or type(step) is Try:
        written = step.source if type(step) is Loop else None
    text = encoded(written)
    return any(word.encode() in text for word in callees) and any(
        type(part) is Call and last_word(part.callee) in callees for part in parts_of(written)
    )


def _resolvable(node: Function, body: Body) -> set[str]:
    """The last words of its calls, without those on local names whose types nothing declares."""
    untyped = set[str]()
    if not (node.returns or any(each.annotation for each in node.parameters)):
        untyped = {f"{name}." for name in body.local_names} - {"self.", "cls."}
        if "super" not in body.callees:
            untyped.add(".")  # A call on any result stands as `.pay`, and so does `super().pay()`.
    named = {last_word(name) for name in body.callees if name[: name.find(".") + 1] not in untyped}
    return named | {""}.intersection(body.words)  # A callee that is no name is only among these.
