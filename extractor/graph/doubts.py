"""Why the known users of something may not be all of them."""

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.model.sites import UnresolvedCall
from extractor.model.tree import Model


class Doubts(Struct, frozen=True):
    """Places in the source that was read which may use a name, though that is not known."""

    unresolved_calls: tuple[UnresolvedCall, ...]
    mentioned_in: tuple[str, ...]
    """Files with that word in a string, on an unknown object, or in code for another target."""
    unread: tuple[str, ...]
    """Files of which some or all could not be read."""

    @property
    def any(self) -> bool:
        return bool(self.unresolved_calls or self.mentioned_in or self.unread)


def unread_files(model: Model) -> list[str]:
    """The path of each gap that leaves some or all of a file unread."""
    return [gap.path for gap in model.gaps if gap.kind in ("unreadable", "lost-statement")]


def doubts_about(short_name: str, graph: Graph) -> Doubts:
    model = graph.model
    return Doubts(
        tuple(call for call in model.unresolved_calls if call.name == short_name),
        tuple(module.path for module in model.modules if short_name in module.mentions),
        tuple(sorted(set(unread_files(model)))),
    )
