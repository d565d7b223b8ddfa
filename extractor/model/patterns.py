"""A pattern: signals, and the role that they are evidence of."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from extractor.model.cards import Confidence
from extractor.model.signals import Signals, Text


class Pattern(Struct, frozen=True, kw_only=True):
    """One entry of a patterns file. A fallback fires only where no other pattern does."""

    id: Annotated[str, Meta(pattern=r"\A\S+\Z")]
    applies_to: Literal["card", "module"]
    signals: Signals = Signals()
    role: Annotated[str, Meta(pattern=r"\A\S(.*\S)?\Z")]
    confidence: Confidence
    rationale: Text
    fallback: bool = False

    def __post_init__(self) -> None:
        self.signals.check_fit(self.applies_to)
        if self.fallback and self.confidence != "low":
            raise ValueError("the `confidence` of a fallback must be `low`")
        if not (self.fallback or self.signals.given()):
            raise ValueError("only a fallback may go without `signals`")
        if any(key == "role" for key, _ in self.signals.walk()):
            raise ValueError("roles come from patterns, so `role` is a signal for rules only")


PatternsByUnit = Mapping[str, Sequence[Pattern]]
