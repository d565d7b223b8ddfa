"""The design rules of a config file, and the entries of a baseline."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from extractor.model.errors import did_you_mean
from extractor.model.signals import ArtifactType, Signals, Text, Texts
from extractor.model.verdicts import Evaluator
from extractor.model.wildcards import check_size

BASELINE_FILE = "design/baseline.jsonl"

# The names, in findings and baselines, of the rules that users do not name.
GROUPS_RULE = "groups"
CYCLES_RULE = "no-unit-cycles"
PACKAGE_CYCLES_RULE = "no-package-cycles"
REACH_THROUGH_RULE = "no-reach-through"

Order = Annotated[tuple[Text | Texts, ...], Meta(min_length=1)]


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


class ImportFilter(Struct, frozen=True, kw_only=True, rename="kebab", omit_defaults=True):
    """The imports that a rule leaves aside. An exception is written `importer -> imported`."""

    ignore_type_only: bool = False
    exceptions: tuple[Text, ...] = ()

    def __post_init__(self) -> None:
        for exception in self.exceptions:
            if [len(side.split()) for side in exception.split("->")] != [1, 1]:
                raise ValueError(f'write the exception `{exception}` as "importer -> imported"')
        for key in self.__struct_fields__:
            if key not in ("name", "reason"):
                _check_patterns(getattr(self, key))


def _check_patterns(value: object) -> None:
    if isinstance(value, tuple):
        for each in value:
            _check_patterns(each)
    elif isinstance(value, str):
        for side in value.split("->"):
            check_size(side)


class Boundary(ImportFilter, frozen=True, kw_only=True, rename="kebab"):
    """What the rules about who may import whom have in common."""

    name: Text
    reason: str = ""
    indirect: bool = True
    may_be_empty: bool = False

    @property
    def is_about_units(self) -> bool:
        return True

    def patterns(self) -> tuple[str, ...]:
        """All that it names of modules or units."""
        return ()


class Layers(Boundary, frozen=True, kw_only=True, rename="kebab"):
    """Highest first. No layer imports a higher one, and the items of a list are independent."""

    order: Order = ()
    units: Order = ()
    exhaustive: bool = False
    unlayered: tuple[Text, ...] = ()
    """What an exhaustive rule need not place."""
    containers: tuple[Text, ...] = ()
    """The rule holds within each of these packages, and its other names start from there."""
    optional: tuple[Text, ...] = ()
    """The layers that need not exist."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.order) == bool(self.units):
            raise ValueError(f"rule `{self.name}` needs either `order` or `units`")
        if self.containers and self.units:
            raise ValueError(f"rule `{self.name}` has `containers`, which go with `order`")
        if twice := _repeated(list(self.patterns())):
            raise ValueError(f"rule `{self.name}` has `{twice}` twice")

    @property
    def is_about_units(self) -> bool:
        return bool(self.units)

    def patterns(self) -> tuple[str, ...]:
        layers = self.order or self.units
        return tuple(p for layer in layers for p in ((layer,) if isinstance(layer, str) else layer))


class Selection(Boundary, frozen=True, kw_only=True, rename="kebab"):
    """A rule about some modules, or some units."""

    modules: Texts = ()
    units: Texts = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.modules) == bool(self.units):
            raise ValueError(f"rule `{self.name}` needs either `modules` or `units`")

    @property
    def is_about_units(self) -> bool:
        return bool(self.units)

    def patterns(self) -> tuple[str, ...]:
        return self.modules or self.units


class Independent(Selection, frozen=True, kw_only=True, rename="kebab"):
    """None of these imports another."""


class Protected(Selection, frozen=True, kw_only=True, rename="kebab"):
    """Only `users` import these."""

    users: tuple[Text, ...]


class Forbidden(Selection, frozen=True, kw_only=True, rename="kebab"):
    """These import none of `must_not_use`."""

    must_not_use: Texts


class Plugins(Boundary, frozen=True, kw_only=True, rename="kebab"):
    """The targets of an entry-point group descend from `base`, and its units are independent."""

    group: Text
    base: Text | None = None
    unchecked: tuple[Text, ...] = ()
    """The entry points, by name, that need not be known to have the base."""
    name: str = ""
    """The group's, unless one is given."""


class Policy(Struct, frozen=True, kw_only=True, rename="kebab"):
    """The config keys that the `rules` evaluator reads."""

    rules: tuple[Rule, ...] = ()
    groups: tuple[Group, ...] = ()
    purity: tuple[Purity, ...] = ()
    no_unit_cycles: bool = False
    layers: tuple[Layers, ...] = ()
    independent: tuple[Independent, ...] = ()
    protected: tuple[Protected, ...] = ()
    forbidden: tuple[Forbidden, ...] = ()
    plugins: tuple[Plugins, ...] = ()
    no_package_cycles: bool | ImportFilter = False
    no_reach_through: bool = False

    def __post_init__(self) -> None:
        names = [rule.name for rule in self.rules] + [rule.name for rule in self.purity]
        names += [rule.name for rule in self._boundaries()]
        names += [rule.name or rule.group for rule in self.plugins]
        names += [PACKAGE_CYCLES_RULE] * bool(self.no_package_cycles)
        names += [REACH_THROUGH_RULE] * self.no_reach_through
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
        settings = (getattr(self, key) for key in Policy.__struct_fields__)
        return sum(len(each) if isinstance(each, tuple) else bool(each) for each in settings)

    def module_patterns(self) -> Iterator[str]:
        for group in self.groups:
            yield from group.modules
        for rule in self._boundaries():
            yield from (isinstance(rule, Layers) and rule.containers) or rule.patterns()

    def _boundaries(self) -> tuple[Boundary, ...]:
        return (*self.layers, *self.independent, *self.protected, *self.forbidden)


def _repeated(names: list[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


class BreachKey(Struct, frozen=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    """What identifies a breach, whichever line it moves to. A baseline is a list of these."""

    rule: str
    unit: str
    name: str
    """The class, function or module at fault."""
    target: str = ""
    undecided: bool = False
    evaluator: Evaluator = "rules"
