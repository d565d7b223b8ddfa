"""What the model can tell of whether code is ready for a coroutine."""

from extractor.graph.graph import Graph


def calls_elsewhere(any_id: str, graph: Graph) -> list[str]:
    """The names of what a function or method calls outside the workspace, or of unknown type."""
    holder = graph.functions.get(any_id) or graph.owner(any_id)
    if holder is None:
        return []
    name = holder.name + any_id.removeprefix(holder.id)
    calls = (
        c for c in graph.calls_within(holder) if c.caller == name and not graph.holder(c.callee_id)
    )
    prefix = graph.conventions(holder.language).standard_prefix
    outside = [call.callee for call in calls if not (prefix and call.callee.startswith(prefix))]
    return outside + [c.name for c in graph.unresolved_calls_within(holder) if c.caller == name]


def adapts_to_coroutines(any_id: str, graph: Graph) -> bool:
    """Whether it may hand one to a library that runs it."""
    holder = graph.holder(any_id)
    runners = graph.conventions(holder.language).coroutine_runners if holder else ()
    return any(name.startswith(runners) for name in calls_elsewhere(any_id, graph))
