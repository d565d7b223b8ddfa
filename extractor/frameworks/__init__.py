"""What frameworks make of the code: tables, handlers, registrations, roles and members.

These names are the interface on which the built-in frameworks are written, and yours can be.
docs/frameworks.md has an example.
"""

from extractor.frameworks.code import Code
from extractor.frameworks.facts import (
    CannotKnow,
    Constrains,
    Fact,
    Framework,
    Handles,
    HasMember,
    HasRole,
    IsTable,
    Listens,
    Registers,
    Relates,
    Sends,
    Specifies,
)
from extractor.frameworks.guards import Guard
from extractor.frameworks.spelling import placeholder
from extractor.model.hints import GIVEN, ITEM, SELF, Fixtures, Hint, Holds, Hooks, Returns
from extractor.model.tables import Column
from extractor.model.types import Type

__all__ = [
    "GIVEN",
    "ITEM",
    "SELF",
    "CannotKnow",
    "Code",
    "Column",
    "Constrains",
    "Fact",
    "Fixtures",
    "Framework",
    "Guard",
    "Handles",
    "HasMember",
    "HasRole",
    "Hint",
    "Holds",
    "Hooks",
    "IsTable",
    "Listens",
    "Registers",
    "Relates",
    "Returns",
    "Sends",
    "Specifies",
    "Type",
    "placeholder",
]
