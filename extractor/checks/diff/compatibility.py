"""Whether every call that fitted an old signature fits the new one, and means the same.

The old calls are bound to the new parameters: once all by position, and once all by name.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractor.checks.diff.contracts import (
    Contract,
    Parameters,
    default_of,
    has_other_length,
    places,
    spelled,
    spelled_name,
)
from extractor.checks.diff.meaning import Meaning
from extractor.checks.diff.reasons import Reason, Why
from extractor.checks.wiring.binding import (
    fullest_arguments,
    is_required,
    least_arguments,
    misfit,
)
from extractor.graph.public import is_private
from extractor.model.binding import BY_NAME, POSITIONAL, CallShape, bind
from extractor.model.signatures import Parameter, Signature
from extractor.model.types import NONE, Type


class Fault(NamedTuple):
    reason: Reason
    parameter: str = ""


class Compatibility(NamedTuple):
    meaning: Meaning
    language: str

    def faults(self, old: Contract, new: Contract) -> Iterator[Fault]:
        """The gravest first."""
        was, now = set(old.sorts), set(new.sorts)
        if "async" in was ^ now and not (old if "async" in now else new).gives_awaitable:
            yield Fault((Why.NOW_ASYNC if "async" in now else Why.NO_LONGER_ASYNC).of(new.name))
        if was & {"class", "static"} and not now & {"class", "static"}:
            yield Fault(Why.NEEDS_INSTANCE.of(new.name))
        if not (old.overloads and _is_open(old.parameters)):
            yield from self.of_parameters(
                old.parameters, new.parameters, not (old.overloads or new.overloads)
            )
        if old.overloads or new.overloads:
            yield from self._of_overloads(old, new)
        elif has_other_length(old, new):
            yield Fault(Why.LENGTH_CHANGED.of(old.length))
        elif "async" not in was ^ now and self._is_surprise(new.result, old.result):
            yield Fault(Why.RESULT_CHANGED.of(old.result, new.result))

    def of_parameters(
        self, old: Parameters, new: Parameters, typed: bool = True
    ) -> Iterator[Fault]:
        olds, news = ({each.name: each for each in side} for side in (old, new))
        heads = dict(zip(places(old), bind(new, len(places(old))).sources, strict=False))
        kept = []
        for was in old:
            now = news.get(heads.get(was.name, "") if was.kind == "positional-only" else was.name)
            why = _misplaced(was, now, heads.get(was.name), old, new)
            if why and (is_required(was) or not is_private(was.name)):
                yield Fault(why.of(spelled_name(was)), was.name)
            kept += [(was, now)] if now else []
        for now in filter(is_required, new):
            was = olds.get(now.name) or next((olds[n] for n in heads if heads[n] == now.name), now)
            if (was is now and not _is_open(old)) or not is_required(was):
                yield Fault(Why.PARAMETER_REQUIRED.of(now.name), now.name)
        for was, now in kept:
            before, after = default_of(was), default_of(now)
            if before.equals(after) is False:
                yield Fault(Why.DEFAULT_CHANGED.of(was.name, after.known, before.known), was.name)
            for option in was.type_value.options if was.type_value and typed else ():
                is_implied = option == NONE and now.default == str(NONE)
                if not is_implied and self._fits(option, now.type_value) is False:
                    yield Fault(Why.PARAMETER_NARROWED.of(option, was.name), was.name)

    def _of_overloads(self, old: Contract, new: Contract) -> Iterator[Fault]:
        """Each old call needs a form that takes it, and one of those must give what it gave."""
        olds, news = (c.overloads or [Signature(c.parameters, c.result)] for c in (old, new))
        for form in olds:
            for takers in self._takers(form, news):
                results = [each.returns_value for each in takers]
                if not takers:
                    yield Fault(
                        Why.OVERLOAD_REMOVED.of(
                            f"{old.name}({spelled(form.parameters, typed=True)})"
                        )
                    )
                elif all(self._is_surprise(each, form.returns_value) for each in results):
                    yield Fault(Why.RESULT_CHANGED.of(form.returns_value, results[0]))

    def _takers(self, old: Signature, news: Sequence[Signature]) -> Iterator[list[Signature]]:
        """Those that take its shortest call, its fullest, and these with each argument's types."""
        for arguments in least_arguments(old.parameters), fullest_arguments(old.parameters):
            fitting = [each for each in news if not misfit(arguments, each.parameters)]
            yield fitting
            for source, given in _types_given(old, arguments).items():
                for option in given.options if given else ():
                    wanted = ((each, _types_given(each, arguments).get(source)) for each in fitting)
                    yield [each for each, type in wanted if self._fits(option, type) is not False]

    def _fits(self, given: Type | None, wanted: Type | None) -> bool | None:
        return self.meaning.fits(given, wanted, self.language)

    def _is_surprise(self, given: Type | None, expected: Type | None) -> bool:
        """Nobody relies on the result of what gave none."""
        return expected != NONE and self.meaning.is_surprise(given, expected, self.language)


def _misplaced(
    was: Parameter, now: Parameter | None, head: str | None, old: Parameters, new: Parameters
) -> Why | None:
    """`head` is the parameter that its position leads to today."""
    kinds, earlier = {each.kind for each in new}, {each.name for each in old}
    if was.kind.startswith("var-"):  # What it took may be spelt out now.
        is_spelt_out = any(each.name not in earlier for each in new)
        return None if was.kind in kinds or is_spelt_out else Why.PARAMETER_REMOVED
    if now is None:
        if head and head not in earlier:
            # A new `**kwargs` may be there to take the old name.
            is_taken = "var-keyword" in kinds - {each.kind for each in old}
            is_needed = any(each.name == head and is_required(each) for each in new)
            return None if is_taken and not is_needed else Why.PARAMETER_RENAMED
        by_place = was.kind not in POSITIONAL or (not head and "var-positional" in kinds)
        by_name = was.kind not in BY_NAME or "var-keyword" in kinds
        return None if by_place and by_name else Why.PARAMETER_REMOVED
    if was.kind in POSITIONAL and head != now.name:
        is_refused = not head and "var-positional" not in kinds
        return Why.PARAMETER_KEYWORD_ONLY if is_refused else Why.PARAMETER_MOVED
    return (
        Why.PARAMETER_POSITIONAL_ONLY if was.kind in BY_NAME and now.kind not in BY_NAME else None
    )


def _types_given(form: Signature, arguments: CallShape) -> dict[int | str, Type | None]:
    """The type of the parameter that each argument of a call goes to."""
    sources = bind(form.parameters, arguments.positional, arguments.keywords).sources
    return {sources[p.name]: p.type_value for p in form.parameters if p.name in sources}


def first_shifted(old: Parameters, new: Parameters) -> int | None:
    """The first position at which an argument now goes to another parameter. A rename is none."""
    old_names, new_names = {p.name for p in old}, {p.name for p in new}
    for place, (was, now) in enumerate(zip(places(old), places(new), strict=False)):
        if was != now and (was in new_names or now in old_names):
            return place
    return None


def _is_open(parameters: Parameters) -> bool:
    return any(each.kind.startswith("var-") for each in parameters)
