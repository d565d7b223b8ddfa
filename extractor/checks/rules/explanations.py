"""Say in words how code fails a rule's signals, or why that cannot be told."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import UNSET

from extractor.checks.facts import Artifact, Facts
from extractor.checks.signals import SignalTests
from extractor.model.cards import Card, OutsideClass
from extractor.model.handlers import Handler
from extractor.model.signals import COLLECTIONS, Members, Relative, Signals, spelled, words

_MOST_NAMES = 5
# What is said if a signal holds, and if it does not.
_PHRASES = {
    "name": ("is named {}", "is not named {}"),
    "module": ("is in {}", "is not in {}"),
    "unit": ("is in the unit {}", "is not in the unit {}"),
    "path": ("is in {}", "is not in {}"),
    "language": ("is written in {}", "is not written in {}"),
    "visibility": ("is {}", "is not {}"),
    "error": ("is an error", "is not an error"),
    "value": ("is a value object", "is not a value object"),
    "local": ("is local", "is not local"),
    "mixed_in": ("is mixed in", "is not mixed in"),
    "documented": ("has a docstring", "has no docstring"),
    "entry_point": ("is an entry point of {}", "is no entry point of {}"),
    "base": ("extends {}", "does not extend {}"),
    "ancestor": ("descends from {}", "does not descend from {}"),
    "is_a": ("is or descends from {}", "does not descend from {}"),
    "flag": ("is marked {}", "is not marked {}"),
    "decorator": ("is decorated with {}", "is not decorated with {}"),
    "imports": ("imports {}", "does not import {}"),
    "relation": ("has a relation to {}", "has no relation to {}"),
    "calls": ("calls {}", "does not call {}"),
}


def explain(
    signals: Signals, artifact: Artifact | Handler, tests: SignalTests, holds: bool
) -> list[str]:
    """The facts that make the signals hold, or fail. Open ones count where none is certain."""
    answers = {
        key: tests.test(Signals(**{key: value}))(artifact) for key, value in signals.given().items()
    }
    keys = [key for key, answer in answers.items() if answer is holds]
    keys = keys or [key for key, answer in answers.items() if answer is None]
    phrases = (
        p for key in keys for p in _phrases(key, getattr(signals, key), artifact, tests, holds)
    )
    return list(dict.fromkeys(phrases))


def _phrases(
    key: str, value: Any, artifact: Artifact | Handler, tests: SignalTests, holds: bool
) -> Iterator[str]:
    if key == "not_":
        yield from explain(value, artifact, tests, not holds)
    elif key in ("all", "any"):
        for inner in value:
            if tests.test(inner)(artifact) in (holds, None):
                yield from explain(inner, artifact, tests, holds)
    elif key in COLLECTIONS:
        yield from _of_collection(key, value, artifact, tests, holds)
    elif isinstance(value, bool):
        yield _say(key, value == holds, "")
    elif isinstance(value, Relative):
        relatives = tests.relatives(key, value, artifact) if holds else []
        yield _say(key, holds, _listed(relatives, "and") or _described(value))
    else:
        yield _say(key, holds, " or ".join(words(value)))


def _of_collection(
    key: str, value: Any, artifact: Artifact | Handler, tests: SignalTests, holds: bool
) -> Iterator[str]:
    asked = value if isinstance(value, Members) else Members(any=words(value))
    counted = tests.matching(key, asked, asked.any, artifact)
    if holds:
        found = tests.matching(key, asked, words(asked), artifact)
        yield _say(key, bool(found), _listed(found, "and") or " or ".join(words(asked)))
        return
    if missing := [g for g in asked.all if not tests.matching(key, asked, (g,), artifact)]:
        yield _say(key, False, _listed(missing, "or"))
    noun = spelled(key).removesuffix("s")
    like = f" like {' or '.join(asked.any)}" if asked.any else ""
    if asked.max is not None and len(counted) > asked.max:
        yield f"has {len(counted)} {noun}s{like}, where at most {asked.max} are allowed"
    elif asked.min and len(counted) < asked.min:
        yield f"has {len(counted)} {noun}s{like}, where at least {asked.min} are needed"
    elif asked.any and not counted and asked.max is None:
        yield _say(key, False, " or ".join(asked.any))
    elif not missing:
        yield f"has too many {noun}s{like}"


def _say(key: str, holds: bool, what: str) -> str:
    noun = spelled(key)
    positive, negative = _PHRASES.get(key, (f"has the {noun} {{}}", f"has no {noun} {{}}"))
    return (positive if holds else negative).format(what).strip()


def _described(relative: Relative) -> str:
    """Such as "a class that is private"."""
    traits = [
        _say(key, value is not False, " or ".join(words(value)))
        for key, value in relative.given().items()
        if isinstance(value, bool) or words(value)
    ]
    if relative.same_unit is not UNSET:
        traits.append(f"is in {'the same' if relative.same_unit else 'another'} unit")
    return f"a class that {' and '.join(traits) or 'fits the rule'}"


def _listed(names: Iterable[str], conjunction: str) -> str:
    names = list(names)
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES} more"]
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def cause_of_doubt(artifact: Artifact, facts: Facts) -> str:
    if isinstance(artifact, Card):
        if artifact.id in facts.varying:
            return "its bases depend on which branch runs"
        if not facts.ancestry_known(artifact):
            above = (facts.ancestors.get(i) for i in artifact.mro_ids)
            for outside in above:
                if isinstance(outside, OutsideClass) and not outside.mro_complete:
                    return f"its ancestor {outside.name} is in no unit; run `system-model pin`"
            return "its ancestry is not fully known"
        if not facts.members_known(artifact):
            return "its members are not fully known"
        if artifact.unknown_flags or any(not other.ruled_out for other in artifact.variants):
            return "it depends on a condition that is decided at run time"
    if getattr(artifact, "guarded_names", ()):
        return "it may depend on a condition that is decided at run time"
    if getattr(artifact, "role_basis", "") == "contested":
        return "its role is contested"
    return "the model does not hold all that the rule asks about"
