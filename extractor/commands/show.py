"""All that is known about one class, function, member, constant, module or handler."""

from pathlib import Path

from extractor.analysis.options import ReadOptions
from extractor.commands.choosing import find_keyed, find_named, passed_over
from extractor.commands.modelling import analyse
from extractor.graph.code_profile import CodeProfile, code_profile
from extractor.graph.doubts import Completeness
from extractor.graph.handling import HandlerProfile, handler_profile
from extractor.graph.profile import Profile, profile
from extractor.model.cards import Card, OutsideClass
from extractor.model.errors import SystemModelError


def show(
    name: str, path: Path, options: ReadOptions
) -> tuple[Profile | CodeProfile | HandlerProfile, Completeness, str | None]:
    """PATH helps to find it. Its descendants and users are those of the whole workspace.

    The last result is a warning, if the name has other meanings.
    """
    analysis = analyse(path, options)
    graph, selects = analysis.graph, analysis.workspace.selects
    known = Completeness(graph)
    # A command may be named as its function is, and then the name means the function.
    if not any(graph.names.find(name.strip())) and (keyed := find_keyed(name, graph, selects)):
        others = ", ".join(each.target for each in keyed[1:])
        warning = f"`{keyed[0].label}` is also the key of {others}." if others else None
        return handler_profile(keyed[0], known.trails), known, warning
    try:
        found = find_named(name, graph, selects)
    except SystemModelError as error:
        unreadable = sorted({gap.path for gap in analysis.model.gaps if gap.kind == "unreadable"})
        if not unreadable:
            raise
        more = f" and {len(unreadable) - 1} more" if unreadable[1:] else ""
        raise SystemModelError(f"{error}\nCould not be read: {unreadable[0]}{more}.") from error
    if not isinstance(found, Card | OutsideClass):
        return code_profile(found, known), known, None
    return profile(found, known), known, passed_over(name, found, graph)
