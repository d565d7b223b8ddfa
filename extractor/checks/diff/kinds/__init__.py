"""One file for each kind of change. Of two that explain a problem, the earlier one gets it."""

from collections.abc import Callable, Iterable

from extractor.checks.diff.drafts import Draft
from extractor.checks.diff.kinds.ancestry import ancestry_changes
from extractor.checks.diff.kinds.definitions import constant_changes, function_changes
from extractor.checks.diff.kinds.dependencies import dependency_changes, requirement_changes
from extractor.checks.diff.kinds.deprecations import new_deprecations
from extractor.checks.diff.kinds.dispatch import dispatch_changes
from extractor.checks.diff.kinds.entry_points import entry_point_changes
from extractor.checks.diff.kinds.handlers import handler_changes
from extractor.checks.diff.kinds.hooks import dropped_hooks
from extractor.checks.diff.kinds.marks import lost_marks
from extractor.checks.diff.kinds.members import member_changes
from extractor.checks.diff.kinds.metaclasses import metaclass_conflicts
from extractor.checks.diff.kinds.modules import module_changes
from extractor.checks.diff.kinds.names import name_changes
from extractor.checks.diff.kinds.secrets import secret_changes
from extractor.checks.diff.kinds.tables import table_changes
from extractor.checks.diff.sides import Sides

KINDS: tuple[Callable[[Sides], Iterable[Draft]], ...] = (
    requirement_changes,
    dependency_changes,
    entry_point_changes,
    name_changes,
    ancestry_changes,
    metaclass_conflicts,
    member_changes,
    dropped_hooks,
    lost_marks,
    dispatch_changes,
    function_changes,
    constant_changes,
    secret_changes,
    new_deprecations,
    module_changes,
    table_changes,
    handler_changes,
)
