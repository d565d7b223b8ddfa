"""Why a change is breaking: what a user's code would do, and how that fails.

docs/reasons.md has an example of each, which a test runs.
"""

from enum import Enum
from typing import NamedTuple

from extractor.checks.wording import Message


class Reason(NamedTuple):
    code: str
    sentence: Message


class Why(Enum):
    NAME_REMOVED = "Code that imports {} fails with ImportError."
    NAME_UNLISTED = "Code that gets {} from `import *` fails with NameError."
    MEMBER_REMOVED = "Code that uses {} fails with {}."
    MADE_PRIVATE = "Code that uses {} from outside is refused."
    KIND_CHANGED = "Code that treats {} as a {} fails, since it is none."

    PARAMETER_REMOVED = "A call that passes {} fails with TypeError."
    PARAMETER_RENAMED = "A call that passes {} by name fails with TypeError."
    PARAMETER_REQUIRED = "A call without {} fails with TypeError."
    PARAMETER_MOVED = "A call that passes {} by position gives it to another parameter."
    PARAMETER_KEYWORD_ONLY = "A call that passes {} by position fails with TypeError."
    PARAMETER_POSITIONAL_ONLY = (
        "A call that names {}, which goes by position, fails with TypeError."
    )
    PARAMETER_NARROWED = "A call that passes {} for {} gives what is no longer handled."
    DEFAULT_CHANGED = "A call without {} gets {}, where it relied on {}."
    OVERLOAD_REMOVED = "A call of the form {} fits no overload, and is no longer handled."
    RESULT_CHANGED = "Code that takes the result for {} may get {}, and fail on it."
    LENGTH_CHANGED = "Code that unpacks it into {} names fails with ValueError."
    NOW_ASYNC = "A call that is not awaited gets a coroutine, and {} does not run."
    NO_LONGER_ASYNC = "Code that awaits {} fails with TypeError."
    NOT_CALLABLE = "Code that calls {} fails with TypeError."
    NOW_METHOD = "Code that reads {} gets a method in place of the value."
    NEEDS_INSTANCE = "A call of {} on the class fails with TypeError."

    VALUE_CHANGED = "Code that relies on the value {} gets {}."
    MEMBER_RENUMBERED = "A stored value {} no longer means {}."
    TYPE_CHANGED = "Code that takes it for {} may get {}, and fail on it."
    ALIAS_NARROWED = "Code that gives {} for it gives what is no longer handled."
    READ_ONLY = "Code that assigns {} fails with AttributeError."
    SLOTTED = "Code that sets an attribute of its own on a {} fails with AttributeError."
    ORDER_LOST = "Code that sorts objects of {} fails with TypeError."

    NOW_ABSTRACT = "A class without {} cannot be instantiated: that fails with TypeError."
    ANCESTOR_LOST = "Code that catches it as {}, or tests for that, no longer matches."
    NOW_FINAL = "A subclass of {} is refused by type checkers."
    TYPE_PARAMETER_REMOVED = "Code that gives it {} type arguments fails with TypeError."

    HOOK_REMOVED = "An implementation of {} is refused, or never runs."
    HOOK_CHANGED = "A listener that takes {} no longer gets that, and fails."
    ENTRY_POINT_REMOVED = "A host or a shell that looks for {} does not find it."
    PYTHON_DROPPED = "Installing it on Python {} fails."
    REQUIREMENT_NARROWED = "Installing it beside {} fails with a conflict."
    TABLE_REMOVED = "A query of the table {} fails."
    COLUMN_REMOVED = "A query of {} fails."
    RELATION_CHANGED = "Code that follows {} gets other rows, or fails."
    HANDLER_REMOVED = "A client that asks for {} is refused."
    GUARD_REMOVED = "A request that {} refused now gets through."

    BREAKS_A_SITE = "The code at {} no longer works: {}."

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")

    def of(self, *quoted: object) -> Reason:
        return Reason(self.code, Message(self.value, tuple(map(str, quoted))))
