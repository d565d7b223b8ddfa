"""Give a repository its first config: converted rules, and those that the code already keeps."""

import os
from dataclasses import dataclass, field
from typing import Any

from extractor.checks.rules.breaches import Breach
from extractor.checks.rules.context import Context
from extractor.checks.rules.inference import guesses
from extractor.checks.rules.judgement import judge
from extractor.commands.modelling import Analysis
from extractor.commands.unread import unread_errors, unread_files
from extractor.commands.wiring import wiring_breaches
from extractor.model.errors import SystemModelError
from extractor.model.policy import BASELINE_FILE, BreachKey, Policy
from extractor.model.proposals import Proposal
from extractor.project.baseline import save_baseline
from extractor.project.config import OWN_FILE
from extractor.project.linters import conversions
from extractor.project.validation import validated
from extractor.project.writing import write_inside
from extractor.render.starter import config_text

_MOST_EXCEPTIONS = 5


@dataclass
class Start:
    """What `init` would write, and what it has to say."""

    rules: list[Proposal] = field(default_factory=list)
    accepted: set[BreachKey] = field(default_factory=set)
    """Breaches of converted rules, for the baseline."""
    notes: list[str] = field(default_factory=list)


def plan(analysis: Analysis) -> Start:
    if errors := unread_errors(analysis.workspace, unread_files(analysis)):
        raise SystemModelError(errors[0])
    start = Start()
    context = Context(analysis.graph, Policy(), {})
    modules = [name for name, nodes in context.nodes_within.items() if any(n.unit for n in nodes)]
    for file, proposals, not_converted in conversions(analysis.workspace.root, modules):
        before = len(start.rules)
        for proposal in proposals:
            try:
                rule, breaches = _tried(_named_apart(proposal, start.rules), context, start.notes)
            except SystemModelError as error:
                not_converted.append(str(error))
                continue
            start.rules.append(rule)
            start.accepted.update(breach.key for breach in breaches)
        start.notes.append(f"Rules converted from {file}: {len(start.rules) - before}.")
        start.notes += [f"Not converted from {file}: {each}" for each in not_converted]
    has_own_layers = bool(start.rules)
    for guess in guesses(context):
        if has_own_layers and guess.key in ("layers", "independent"):
            continue
        if kept := _kept(_named_apart(guess, start.rules), context):
            start.rules.append(kept)
    _add_wiring(analysis, start)
    return start


def _add_wiring(analysis: Analysis, start: Start) -> None:
    count = len(wiring_breaches(analysis))
    comment = "Fail on imports, calls and entry points that lead nowhere."
    if count:
        comment += " Off until `check --only wiring` passes."
        start.notes.append(
            f"Wiring is left off. Its findings today: {count}. To see them, run"
            " `system-model check --only wiring`. Mend them, or accept them with"
            " `system-model check --update-baseline`, and then set `wiring = true`."
        )
    start.rules.insert(0, Proposal("wiring", not count, comment))


def write(analysis: Analysis, start: Start) -> list[str]:
    """Returns what was done, a sentence each."""
    workspace = analysis.workspace
    if workspace.config_file:
        raise SystemModelError(
            f"{workspace.config_file}: there is a config already, and it is left as it is."
            " To see the rules that `init` would write, run `system-model init --print`."
        )
    write_inside(workspace.root, OWN_FILE, config_text(start.rules).encode())
    written = sum(rule.key != "wiring" for rule in start.rules)
    done = [f"Wrote {workspace.root / OWN_FILE}. Rules in it: {written}."]
    if start.accepted:
        count = f"Breaches of the converted rules today: {len(start.accepted)}."
        if os.path.lexists(workspace.root / BASELINE_FILE):
            done.append(f"{count} To accept them, run `system-model check --update-baseline`.")
        else:
            save_baseline(workspace.root, start.accepted)
            done.append(f"{count} They are accepted in {BASELINE_FILE}; new ones fail.")
    return done


def _kept(guess: Proposal, context: Context) -> Proposal | None:
    """The guess if the code keeps it, if need be for direct imports only."""
    attempts = [guess]
    if isinstance(guess.value, dict):
        attempts.append(guess._replace(value=guess.value | {"indirect": False}))
    for attempt in attempts:
        try:
            rule, breaches = _tried(attempt, context, [])
        except SystemModelError:
            return None
        if not breaches and len(_options(rule).get("exceptions", ())) <= _MOST_EXCEPTIONS:
            return rule
    return None


def _tried(proposal: Proposal, context: Context, notes: list[str]) -> tuple[Proposal, list[Breach]]:
    """The rule with the exceptions that it needs and no others, and its breaches.

    Raises SystemModelError if it checks less than it says.
    """
    options = _options(proposal)
    raw = {proposal.key: [options] if options else True}
    policy = validated(raw, Policy, f"`{options.get('name', proposal.key)}`")
    judgement = judge(context, policy, lambda _: True)
    unused = [fault.quoted for fault in judgement.faults if fault.code == "unused-exception"]
    if faults := [f.message for f in judgement.faults if f.blocking and f.quoted not in unused]:
        raise SystemModelError(faults[0])
    notes += [f"Left out the exception `{each}`, which matches no import." for each in unused]
    unread = {node.name for node in context.imports.nodes if node.unknown} if options else set()
    doubts = [b for b in judgement.breaches if b.key.undecided and b.key.name in unread]
    exceptions = [each for each in options.get("exceptions", ()) if each not in unused]
    exceptions += [f"{breach.key.name} -> **" for breach in doubts]
    if options:
        value = {key: item for key, item in options.items() if key != "exceptions"}
        proposal = proposal._replace(
            value=value | ({"exceptions": exceptions} if exceptions else {})
        )
    return proposal, [breach for breach in judgement.breaches if breach not in doubts]


def _named_apart(proposal: Proposal, others: list[Proposal]) -> Proposal:
    options = _options(proposal)
    if "name" not in options:
        return proposal
    taken = {"groups", *(_options(o).get("name") or _options(o).get("group") for o in others)}
    names = (options["name"], *(f"{options['name']}-{n}" for n in range(2, len(taken) + 3)))
    return proposal._replace(value=options | {"name": next(n for n in names if n not in taken)})


def _options(proposal: Proposal) -> dict[str, Any]:
    return proposal.value if isinstance(proposal.value, dict) else {}
