"""Read the outside classes that the workspace reaches from an environment, and keep them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from extractor.analysis.build import build_model
from extractor.analysis.cache import open_cache
from extractor.analysis.ledgers import Searcher
from extractor.analysis.options import ReadOptions
from extractor.commands.modelling import Analysis, selected_workspace
from extractor.commands.unread import unread_errors, unread_files
from extractor.languages import LANGUAGES
from extractor.languages.base import Language, Pinning, PinRequest
from extractor.languages.stack import with_deep_stack
from extractor.model.errors import SystemModelError
from extractor.model.pins import PINS_FILE, Distribution, Pins
from extractor.model.tree import Model
from extractor.project.layout import Workspace
from extractor.project.pins import save_pins


@dataclass(frozen=True, slots=True)
class Pinned:
    file: Path
    environment: Path
    pins: Pins
    has_changed: bool
    kept: list[str]
    """The libraries whose earlier entries stay, since this environment could not renew them."""
    not_installed: list[str]
    unresolved: list[str]
    unread: list[str]
    """Each file that could not be read, with the cause. While there is one, no entry is dropped."""


def pin(path: Path, environment: Path | None, options: ReadOptions) -> Pinned:
    """The pins are those of the whole workspace, whatever PATH selects."""
    workspace = selected_workspace(path, options)
    earlier = workspace.pins
    bare = replace(workspace, pins=Pins(), search_paths=())
    analysis = Analysis(bare, build_model(bare, options))
    unread = unread_files(analysis)
    if absent := [gap for gap in unread if gap.path == PINS_FILE]:
        raise SystemModelError(unread_errors(workspace, absent)[0])
    found = _read(bare, analysis.model, environment, options)
    kept = _still_needed(earlier, found)
    base = _not_renewed(earlier, found) if unread else kept
    pins = Pins(
        distributions=_merged([*base.distributions, *found.pins.distributions]),
        names={k: v for k, v in (base.names | found.pins.names).items() if k != v},
        classes=base.classes | found.pins.classes,
    )
    file = workspace.root / PINS_FILE
    has_changed = pins != earlier or not file.exists()
    if has_changed:
        save_pins(workspace.root, pins)
    libraries = {each.name for each in kept.distributions}
    libraries.update(
        pinned.distribution or name.partition(".")[0]
        for name, pinned in kept.classes.items()
        if name not in found.pins.classes
    )
    return Pinned(
        file,
        found.environment,
        pins,
        has_changed,
        sorted(libraries),
        [name for name in found.not_installed if name not in kept.names],
        [name for name in found.unresolved if name not in kept.names],
        [f"{gap.path}:{gap.line}: {gap.reason}" for gap in unread],
    )


def _read(
    workspace: Workspace, model: Model, environment: Path | None, options: ReadOptions
) -> Pinning:
    selected = workspace.root / workspace.selection
    for language in LANGUAGES.values():
        modules = [module for module in model.modules if module.language == language.name]
        imports = [each for module in modules for each in module.imports if each.path is None]
        request = PinRequest(
            classes=[
                o.name for o in model.outside if o.language == language.name and not o.mro_complete
            ],
            modules=sorted(
                {each.name for each in imports}
                | {f"{each.name}.{name}" for each in imports for name in each.members}
            ),
            environment=environment,
            nearby=[f for f in (selected, *selected.parents) if f.is_relative_to(workspace.root)],
            config=workspace.config,
            searcher=partial(_searcher, options, language),
        )
        if modules and (pinning := with_deep_stack(language.pin, request)):
            return pinning
    raise SystemModelError(f"{workspace.root}: only Python can be pinned, and there is none here.")


def _searcher(
    options: ReadOptions, language: Language[Any], folders: Sequence[Path]
) -> Callable[[str], Any]:
    return cache(Searcher(language.name, folders, open_cache(options)))


def _not_renewed(earlier: Pins, found: Pinning) -> Pins:
    """All earlier entries, each library in the version that was found."""
    versions = {each.name: each.version for each in found.pins.distributions}
    distributions = tuple(
        Distribution(each.name, versions.get(each.name, each.version), each.modules)
        for each in earlier.distributions
    )
    return Pins(distributions=distributions, names=earlier.names, classes=earlier.classes)


def _still_needed(earlier: Pins, found: Pinning) -> Pins:
    """The earlier entries of the libraries that the environment lacks, and of their subclasses."""
    installed = {each.name for each in found.pins.distributions}

    def lineage(name: str) -> list[str]:
        pinned = earlier.classes.get(name)
        family = [name, *pinned.ancestors] if pinned else []
        if pinned and (meta := earlier.classes.get(pinned.metaclass or "")):
            family += [pinned.metaclass or "", *meta.ancestors]
        return [each for each in family if each in earlier.classes]

    names = {}
    for name in (*found.not_installed, *found.unresolved):
        defined = earlier.names.get(name, name)
        owners = {earlier.classes[each].distribution for each in lineage(defined)}
        was_pinned = name in earlier.names or name in earlier.classes
        if was_pinned and (name in found.not_installed or owners - installed - {None}):
            names[name] = defined
    classes = {each: earlier.classes[each] for name in names.values() for each in lineage(name)}
    owners = {pinned.distribution for pinned in classes.values()}
    reached = tuple(f"{name}." for name in found.reached)

    def is_reached(each: Distribution) -> bool:
        return any(name.startswith(f"{module}.") for module in each.modules for name in reached)

    distributions = tuple(
        each
        for each in earlier.distributions
        if each.name not in installed and (each.name in owners or is_reached(each))
    )
    return Pins(distributions=distributions, names=names, classes=classes)


def _merged(distributions: Iterable[Distribution]) -> tuple[Distribution, ...]:
    modules: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in distributions:
        modules[each.name, each.version].update(each.modules)
    return tuple(Distribution(*key, tuple(sorted(modules[key]))) for key in sorted(modules))
