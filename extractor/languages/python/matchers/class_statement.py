"""`class Name(Base): ...`. The other matchers say what kind of class that is."""

from extractor.languages.python.ledger import ClassStatement, Display
from extractor.languages.python.resolving.objects import PyClass
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import Lazy, as_map


def declare(step: ClassStatement, place: Place) -> PyClass:
    bases = place.defer(Display("tuple", step.bases))
    keywords: dict[str, Lazy] = {}
    for each in step.keywords:
        if each.name:
            keywords[each.name] = place.defer(each.value)
        else:
            entries = as_map(place.evaluate(each.value)).entries
            keywords |= {key: item for key, item in entries.items() if isinstance(key, str)}
    return PyClass(step.name, "class-statement", place, bases, keywords, step)
