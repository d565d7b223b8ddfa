"""What happens on a request, a command or an event, as text for a terminal and as a diagram."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extractor.graph.handling import MAX_DEPTH, MAX_STEPS, HandlerProfile, Step
from extractor.render.markdown import without_roles
from extractor.render.mermaid import Node, flowchart
from extractor.render.omissions import STEPS
from extractor.render.show_code import sectioned
from extractor.render.terminal import few


def handler_text(profile: HandlerProfile) -> str:
    handler = profile.handler
    facts = {
        "kind": handler.kind,
        "target": handler.target + "  [does not exist]" * handler.missing,
        "registered": f"{handler.path}:{handler.line}",
        "unit": handler.unit,
    }
    head = [handler.label, *filter(None, [without_roles(handler.summary)])]
    return sectioned(
        [*head, *[f"{label:13} {text}" for label, text in facts.items()]],
        {
            "Guards, in order": handler.described_guards or ["None is declared."],
            "Runs": _tree(profile.calls),
            "The guards run": _tree(profile.guard_calls),
            "Tables": [f"{t.table}  {t.name}  in {', '.join(few(t.by))}" for t in profile.tables],
            "Is that all?": _doubts(profile),
        },
    )


def _tree(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        indent, label = "  " * step.depth, STEPS[step.how]
        yield f"{indent}{step.name}  {step.path}:{step.line}{f'  [{label}]' * bool(label)}"
        if step.not_followed:
            calls = ", ".join(f"{name}:{line}" for name, line in step.not_followed)
            yield f"{indent}  not followed: {calls}"


def _doubts(profile: HandlerProfile) -> Iterator[str]:
    if profile.unresolved:
        yield f"Calls on unknown receivers are not followed: {', '.join(few(profile.unresolved))}."
    if profile.is_cut_short:
        yield f"The calls are cut short at {MAX_DEPTH} levels or {MAX_STEPS} lines."
    yield "Not seen: middleware, templates, raw SQL and what libraries call."


def handler_mermaid(profile: HandlerProfile) -> str:
    handler = profile.handler
    chain = [handler.label, *handler.described_guards, *([] if profile.calls else [handler.target])]
    edges = list(pairwise(chain))
    edges += [(step.caller or chain[-1], step.name) for step in profile.calls]
    nodes = {name: Node(name) for edge in edges for name in edge}
    for table in profile.tables:
        nodes[f" {table.id}"] = Node(f"table {table.table}", "outside")
        edges += [(user, f" {table.id}") for user in table.by[:3] if user in nodes]
    nodes[handler.label] = Node(handler.label, "focus")
    return flowchart(nodes, edges, "LR")
