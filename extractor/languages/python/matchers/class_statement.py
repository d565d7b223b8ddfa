"""`class Name(Base): ...`. The other matchers say what kind of class that is."""

from extractor.languages.python.ledger import ClassStatement, Display
from extractor.languages.python.resolving.objects import PyClass
from extractor.languages.python.resolving.scopes import Place


def declare(step: ClassStatement, place: Place) -> PyClass:
    bases = place.defer(Display("tuple", step.bases))
    keywords = {each.name: place.defer(each.value) for each in step.keywords if each.name}
    return PyClass(step.name, "class-statement", place, bases, keywords, step)
