"""A hook, a listener or a fixture that is found by its name does not fit what goes by that name."""

from collections.abc import Iterator, Sequence
from itertools import chain

from extractor.checks.wiring.binding import misfit
from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.model.binding import CallShape
from extractor.model.dispatch import Listener, Send, hook_arguments


def bad_hooks(linker: Linker) -> Iterator[Problem]:
    dispatch = linker.graph.dispatch
    for listener in chain.from_iterable(dispatch.listeners.values()):
        if listener.path not in linker.judged:
            continue
        sends = dispatch.sends_to(listener)
        if not sends:
            yield from _unsent(listener, linker)
        elif listener.kind == "hook":
            yield from _unspecified_arguments(listener, sends[0], linker)
        elif listener.kind != "fixture":
            yield from _misfits(listener, sends, linker)


def _unsent(listener: Listener, linker: Linker) -> Iterator[Problem]:
    known = linker.graph.dispatch.keys_sent(listener.kind, listener.channel)
    subject, key = listener.target, listener.key
    if listener.kind == "hook":
        if not known:  # Its host is not in the workspace.
            return
        message = Message(
            "{} implements no hook: {} specifies no {}", (subject, listener.channel, key)
        )
    elif listener.kind == "option":
        message = Message("{} sets {}, which is no option of {}", (subject, key, listener.channel))
    elif listener.kind == "fixture":
        message = Message("{} takes the fixture {}, which nothing provides", (subject, key))
    else:
        message = Message("{} listens for {}, which nothing sends", (subject, key))
    doubt = Certainty.POSSIBLE if listener.optional else Certainty.LIKELY
    certainty = Certainty.CERTAIN if listener.required else doubt
    at = listener.path, listener.line, subject
    known = () if listener.kind == "option" and linker.least < Certainty.CERTAIN else known
    yield Problem(
        "bad-hook", with_nearest(message, key, known), *at, listener.channel, key, certainty
    )


def _unspecified_arguments(listener: Listener, spec: Send, linker: Linker) -> Iterator[Problem]:
    taken = hook_arguments(listener.parameters or ())
    for name in taken:
        if name not in spec.keywords and name != "self":
            message = Message(
                "{} takes {}, which the specification {} lacks", (listener.target, name, spec.user)
            )
            message = with_nearest(message, name, {*spec.keywords} - {*taken})
            at = listener.path, listener.line, listener.target
            yield Problem("bad-hook", message, *at, spec.user, parameter=name)


def _misfits(listener: Listener, sends: Sequence[Send], linker: Linker) -> Iterator[Problem]:
    if listener.parameters is None:
        return
    shapes = [(send, CallShape(send.positional, send.keywords, send.unpacks)) for send in sends]
    failing = [(send, why) for send, shape in shapes if (why := misfit(shape, listener.parameters))]
    if not failing:
        return
    send, why = failing[0]
    # Two emitters of one class may each mean their own thing by a name.
    meets_each = listener.kind == "method" or not listener.channel or len(failing) == len(sends)
    message = Message(
        f"{{}} cannot take what {{}} sends as {{}}: it {why.phrase.template}",
        (listener.target, send.user, send.key, *why.phrase.quoted),
    )
    at = listener.path, listener.line, listener.target
    certainty = Certainty.CERTAIN if send.certain and meets_each else Certainty.LIKELY
    certainty = certainty if _is_meant(listener, send, linker) else Certainty.POSSIBLE
    yield Problem("bad-hook", message, *at, listener.channel, send.key, certainty, why.parameter)


def _is_meant(listener: Listener, send: Send, linker: Linker) -> bool:
    """A method may have its name by chance, unless its class is known to be a plugin."""
    graph = linker.graph
    if listener.kind != "method" or send.channel:
        return True
    card, host = graph.owner(listener.target_id or ""), graph.unit_of[send.path]
    if card is None or card.unit == host:
        return False
    entries = graph.units[card.unit].entry_points
    return any(base.unit == host for base in graph.lineage(card)) or any(
        graph.target(entry, card.unit) == card for entry in entries
    )
