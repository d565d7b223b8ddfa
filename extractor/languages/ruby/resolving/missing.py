"""`Shop::Gone`, where `Shop` is the workspace's own and has no such constant."""

from functools import cached_property

from extractor.languages.ruby.ledger import Reference
from extractor.languages.ruby.resolving.ancestry import Ancestry
from extractor.languages.ruby.resolving.constants import Constant, Constants
from extractor.languages.ruby.resolving.members import methods_of
from extractor.languages.ruby.resolving.program import Place, plain
from extractor.model.sites import MissingName

_MAY_DEFINE_CONSTANTS = {"const_set", "eval", "class_eval", "module_eval", "load", "require"}


class MissingConstants:
    def __init__(self, constants: Constants, ancestry: Ancestry) -> None:
        self.found: dict[MissingName, None] = {}
        self._constants, self._ancestry = constants, ancestry

    def check(self, reference: Reference, trail: list[Constant], place: Place, user: str) -> None:
        """`trail` has the constant of each step of the reference."""
        owner = next((each for each in reversed(trail) if not each.is_unknown), None)
        if not owner or owner is trail[-1] or not owner.places or owner.standard:
            return
        absent = trail[trail.index(owner) + 1]
        if owner.is_from_gem or self._constants.named(absent.name):
            return
        is_expected = absent.short_name in place.file.ledger.probed or any(
            each.kind == "catches" and each.via == reference.via and "NameError" in each.path
            for each in place.site.references
        )
        certain = not is_expected and self._is_closed(owner, absent.short_name, place.unit)
        at = (place.path, reference.line)
        missing = MissingName(
            user,
            owner.name,
            absent.short_name,
            *at,
            "attribute",
            owner.id,
            certain,
            tolerated=is_expected,
        )
        self.found[missing] = None

    def _is_closed(self, owner: Constant, name: str, unit: str) -> bool:
        """Whether nothing unseen can give it the constant: a gem, compiled code or a macro."""
        program, top = self._constants.program, owner.name.partition("::")[0]
        if not program.has_feature(top) or program.loads_gem(unit, top):
            return False
        if not self._ancestry.is_complete(owner) or {unit, owner.unit} & self._open_units:
            return False
        hooks = self._ancestry.class_method_owners(owner)
        if any(
            ("const_missing", on_class) in methods_of(place.site for place in each.places)
            for each, on_class in hooks
        ):
            return False
        return plain(name) not in self._file_stems

    @cached_property
    def _open_units(self) -> set[str]:
        """Those that compute constants, or load files that we cannot see."""
        program = self._constants.program
        units = {file.source.unit for file in program.files.values() if file.ledger.losses}
        for file in program.files.values():
            if any(path is None and (r.relative or r.autoloads) for r, path in file.requires):
                units.add(file.source.unit)
        for place in program.places:
            if any(message.name in _MAY_DEFINE_CONSTANTS for message in place.site.messages):
                units.add(place.unit)
        return units

    @cached_property
    def _file_stems(self) -> set[str]:
        """A file that could not be read, or a folder, may declare what it is named for."""
        return {plain(step) for path in self._constants.program.paths for step in path.split("/")}
