"""The design rules of a config file, and the entries of a baseline."""

from collections import Counter

from msgspec import Struct

from extractor.model.errors import did_you_mean
from extractor.model.signals import ArtifactType, Signals, Text, Texts

BASELINE_FILE = "design/baseline.jsonl"

# The names, in findings and baselines, of the rules that users do not name.
GROUPS_RULE = "groups"
CYCLES_RULE = "no-unit-cycles"


class Rule(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Whatever `select` holds for must meet `require`, and must not meet `forbid`."""

    name: Text
    reason: Text
    applies_to: ArtifactType = "card"
    select: Signals = Signals()
    require: Signals = Signals()
    forbid: Signals = Signals()
    may_be_empty: bool = False

    def __post_init__(self) -> None:
        if not (self.require.given() or self.forbid.given()):
            raise ValueError(f"rule `{self.name}` needs a signal under `require` or `forbid`")
        for signals in (self.select, self.require, self.forbid):
            signals.check_fit(self.applies_to)


class Group(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Modules, by prefix, and the other groups that they may depend on."""

    name: Text
    modules: Texts
    may_use: tuple[Text, ...] = ()
    reason: str = ""
    may_be_empty: bool = False


class Purity(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Importing any of `modules` must load none of `must_not_load`. Both hold prefixes."""

    name: Text
    modules: Texts
    must_not_load: Texts
    reason: str = ""
    may_be_empty: bool = False


class Policy(Struct, frozen=True, kw_only=True, rename="kebab"):
    """The config keys that the `rules` evaluator reads."""

    rules: tuple[Rule, ...] = ()
    groups: tuple[Group, ...] = ()
    purity: tuple[Purity, ...] = ()
    no_unit_cycles: bool = False

    def __post_init__(self) -> None:
        names = [rule.name for rule in self.rules] + [rule.name for rule in self.purity]
        if taken := _repeated([GROUPS_RULE, CYCLES_RULE, *names]):
            raise ValueError(f"the rule name `{taken}` is already taken")
        groups = [group.name for group in self.groups]
        if taken := _repeated(groups):
            raise ValueError(f"two groups are named `{taken}`")
        if tie := _repeated([p for group in self.groups for p in dict.fromkeys(group.modules)]):
            tied = " and ".join(f"`{group.name}`" for group in self.groups if tie in group.modules)
            raise ValueError(f"groups {tied} tie for the prefix `{tie}`")
        for group in self.groups:
            for used in group.may_use:
                if used not in groups:
                    raise ValueError(
                        f"`may-use` of group `{group.name}` names the unknown group `{used}`."
                        + did_you_mean(used, groups)
                    )

    @property
    def rule_count(self) -> int:
        return len(self.rules) + len(self.groups) + len(self.purity) + self.no_unit_cycles


def _repeated(names: list[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


class BreachKey(Struct, frozen=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    """What identifies a breach, whichever line it moves to. A baseline is a list of these."""

    rule: str
    unit: str
    name: str
    """The class or module at fault."""
    target: str = ""
    undecided: bool = False
