"""One file for each kind of finding."""

from collections.abc import Callable, Iterable

from extractor.checks.wiring.kinds.bad_call import bad_calls
from extractor.checks.wiring.kinds.bad_entry_point import bad_entry_points
from extractor.checks.wiring.kinds.bad_hook import bad_hooks
from extractor.checks.wiring.kinds.bad_override import bad_overrides
from extractor.checks.wiring.kinds.missing_name import missing_names
from extractor.checks.wiring.kinds.missing_target import missing_targets
from extractor.checks.wiring.kinds.not_implemented import not_implemented
from extractor.checks.wiring.kinds.undeclared_dependency import undeclared_dependencies
from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Problem

KINDS: tuple[Callable[[Linker], Iterable[Problem]], ...] = (
    missing_names,
    missing_targets,
    bad_calls,
    bad_overrides,
    not_implemented,
    bad_entry_points,
    bad_hooks,
    undeclared_dependencies,
)


def problems(linker: Linker) -> list[Problem]:
    """All that are certain enough, in the order of their places."""
    found = (each for kind in KINDS for each in kind(linker) if each.certainty >= linker.least)
    found = (each for each in found if not linker.graph.is_hidden(each.path))
    return sorted(dict.fromkeys(found), key=lambda each: (each.path, each.line))
