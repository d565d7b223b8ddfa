"""What the model can tell of whether code is ready for a coroutine."""

from extractor.graph.graph import Graph

_TAKE_COROUTINES = (
    "asyncio.",
    "anyio.",
    "trio.",
    "asgiref.",
    "inspect.isawaitable",
    "inspect.iscoro",
)


def is_async(any_id: str, graph: Graph) -> bool:
    found = graph.member_at(any_id)
    routine = found.member if found else graph.functions.get(any_id)
    return "async" in getattr(routine, "sorts", ())


def calls_elsewhere(any_id: str, graph: Graph) -> list[str]:
    """The names of what a function or method calls outside the workspace, or of unknown type."""
    holder = graph.functions.get(any_id) or graph.owner(any_id)
    if holder is None:
        return []
    name = holder.name + any_id.removeprefix(holder.id)
    calls = (
        c for c in graph.calls_within(holder) if c.caller == name and not graph.holder(c.callee_id)
    )
    outside = [call.callee for call in calls if not call.callee.startswith("builtins.")]
    return outside + [c.name for c in graph.unresolved_calls_within(holder) if c.caller == name]


def adapts_to_coroutines(any_id: str, graph: Graph) -> bool:
    """Whether it may hand one to a library that runs it."""
    return any(name.startswith(_TAKE_COROUTINES) for name in calls_elsewhere(any_id, graph))
