"""A function, a member, a constant or a module as text for a terminal, and as a diagram."""

from collections.abc import Iterable, Iterator, Sequence

from extractor.graph.code_profile import CodeProfile, Related
from extractor.graph.doubts import Completeness
from extractor.graph.listing import Omission
from extractor.graph.members import written
from extractor.graph.trails import Hop
from extractor.model.cards import Method
from extractor.model.definitions import Constant, Function
from extractor.model.sites import Call
from extractor.model.tree import Module
from extractor.render.markdown import without_roles
from extractor.render.mermaid import Node, flowchart
from extractor.render.omissions import NEVER_SEEN, STEPS, omission_lines
from extractor.render.terminal import one_line

MAX_NEIGHBOURS = 30


def sectioned(head: Sequence[str], sections: dict[str, Iterable[str]]) -> str:
    """The first line is the title. An empty section is left out."""
    lines = [head[0], *(f"  {line}" for line in head[1:])]
    for title, content in sections.items():
        if body := [f"  {line}" for line in content]:
            lines += ["", title, *body]
    return "\n".join(one_line(line).rstrip() for line in lines)


def is_that_all(omissions: Sequence[Omission], known: Completeness) -> Iterator[str]:
    yield from omission_lines(omissions, known)
    if not omissions:
        yield "No other place in the source that was read has this name."
    yield NEVER_SEEN


def dispatch_lines(hops: Sequence[Hop], known: Completeness, *, upward: bool) -> Iterator[str]:
    """A signal or a registry is followed to its other side."""
    trails = known.trails

    def line(hop: Hop) -> str:
        name = (hop.source if upward else hop.target).name
        label = ", ".join(filter(None, [STEPS[hop.how], "perhaps" * (not hop.certain)]))
        return f"{name}  {hop.path}:{hop.line}{f'  [{label}]' * bool(label)}"

    for hop in hops:
        yield line(hop)
        if not upward:
            yield from (f"  {trails.stop(i).name}  [override]" for i in hop.overrides)
        if (far := hop.source if upward else hop.target).kind not in ("code", "module"):
            yield from (f"  {line(h)}" for h in (trails.into if upward else trails.out_of)(far.id))


def code_text(profile: CodeProfile, known: Completeness) -> str:
    record = profile.record
    is_module = isinstance(record, Module)
    imports = sorted({each.name for each in record.imports}) if isinstance(record, Module) else ()
    return sectioned(
        [profile.name, *_head(profile)],
        {
            "Defines": _places(profile.contents),
            "Imports": imports,
            "Overrides": _places(profile.overrides),
            "Overridden by": _places(profile.overridden_by),
            "Calls": [
                *dict.fromkeys(_callee(call) for call in profile.callees if not _is_built_in(call)),
                *(
                    f"{call.name}  {call.path}:{call.line}  [not followed]"
                    for call in profile.unresolved_callees
                ),
                *omission_lines(profile.omissions["callees"], known),
            ],
            "Also reaches": dispatch_lines(profile.reaches, known, upward=False),
            f"Called by ({len(profile.callers)})": _callers(profile.callers),
            "May be called through a base by": _callers(profile.callers_through_bases),
            "Also reached by": dispatch_lines(profile.reached_by, known, upward=True),
            f"{'Imported' if is_module else 'Used'} by ({len(profile.users)})": _places(
                profile.users
            ),
            "Is that all?": is_that_all(profile.omissions["users"], known),
        },
    )


def _head(profile: CodeProfile) -> Iterator[str]:
    record = profile.record
    if isinstance(record, Function):
        yield " ".join((*record.sorts, record.short_name + record.signature))
    elif isinstance(record, Constant):
        annotation = f": {record.type}" if record.type else ""
        yield record.short_name + annotation + (f" = {record.value}" if record.value else "")
    elif not isinstance(record, Module):
        yield written(record)
    if summary := getattr(record, "summary", ""):
        yield without_roles(summary)
    facts = {
        "kind": profile.kind,
        "declared": f"{profile.path}:{profile.line}",
        "unit": profile.unit,
    }
    if isinstance(record, Function | Constant):
        facts["import as"] = ", ".join(name for name in record.public_names if name != record.name)
    if isinstance(record, Function | Method):
        facts["decorators"] = ", ".join(record.decorators)
        facts["deprecated"] = "" if record.deprecated is None else record.deprecated or "yes"
    yield from (f"{label:13} {text}" for label, text in facts.items() if text)


def _places(found: Sequence[Related]) -> list[str]:
    return [f"{each.name}  {each.path}:{each.line}" if each.path else each.name for each in found]


def _callers(calls: Sequence[Call]) -> list[str]:
    return [f"{c.caller}  {c.path}:{c.line}{'' if c.certain else '  [perhaps]'}" for c in calls]


def _callee(call: Call) -> str:
    return call.callee + ("  [outside]" if call.callee == call.callee_id else "")


def _is_built_in(call: Call) -> bool:
    return call.callee.startswith("builtins.")


def code_mermaid(profile: CodeProfile) -> str:
    """Who calls or uses it, and what it calls within the workspace."""
    before = [*[call.caller for call in profile.callers], *[each.name for each in profile.users]]
    after = [call.callee for call in profile.callees if call.callee != call.callee_id]
    before, after = (list(dict.fromkeys(names)) for names in (before, after))
    edges = [(name, profile.name) for name in before[:MAX_NEIGHBOURS]]
    edges += [(profile.name, name) for name in after[:MAX_NEIGHBOURS]]
    nodes = {name: Node(name, None) for edge in edges for name in edge}
    nodes[profile.name] = Node(profile.name, "focus")
    if more := len(before) + len(after) - len(edges):
        nodes[""] = Node(f"{more} more not drawn", "outside")
    return flowchart(nodes, edges)
