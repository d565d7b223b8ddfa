"""`coverage --verify`: the one place where analysed code is run, in a process of its own."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from extractor.languages.base import SourceFile, VerificationRequest
from extractor.languages.python.verifying.comparing import Comparison
from extractor.languages.python.verifying.running import find_interpreter, probe
from extractor.model.cards import Card
from extractor.model.verification import Difference, NotImported, Verification


def verify(request: VerificationRequest) -> Verification:
    interpreter = find_interpreter(request.interpreter, request.root)
    request.announce(interpreter.executable)
    target = replace(request.config, python=interpreter.version, platform=interpreter.platform)
    model = request.model_for(target)
    names = {module.path: module.name for module in model.modules}
    cards: dict[str, list[Card]] = defaultdict(list)
    for card in model.cards:
        cards[card.path].append(card)

    # Units may share module names, and so may folders of scripts: each gets its own process.
    batches: dict[tuple[str, Path], list[str]] = defaultdict(list)
    failures: dict[str, str] = {}
    for file in request.selected:
        if reason := _why_not_to_import(file) if file.path in names else "it cannot be read":
            failures[file.path] = reason
        else:
            script_folder = _no_package_from((request.root / file.path).parent)
            batches[file.unit, script_folder].append(file.path)

    roots = {(file.unit, _import_root(request.root, file)) for file in request.files}
    last = [*request.search_paths, _no_package_from(request.root)]
    shared = {
        "files": {str(request.root / file.path): file.path for file in request.files},
        "outside": [each.name for each in model.outside if each.language == "python"],
    }
    differences: set[Difference] = set()
    checked: set[str] = set()
    for (unit, folder), paths in batches.items():
        others = _deepest_first(root for owner, root in roots if owner != unit)
        job = shared | {
            "modules": [(names[path], path) for path in paths],
            "roots": _deepest_first(root for owner, root in roots if owner == unit),
            "others": [str(folder), *others, *map(str, last)],
        }
        findings = probe(interpreter, job, request.seconds)
        failures |= findings.failures
        imported = set(paths) - set(findings.failures)
        comparison = Comparison(cards, findings)
        differences.update(comparison.differences(imported))
        checked.update(card.id for card, _ in comparison.checked(imported))
    return Verification(
        interpreter=f"Python {interpreter.version} on {interpreter.platform}",
        files=len(request.selected),
        cards=sum(len(cards[file.path]) for file in request.selected),
        checked=len(checked),
        differences=tuple(sorted(differences)),
        not_imported=tuple(NotImported(*failure) for failure in sorted(failures.items())),
    )


def _why_not_to_import(file: SourceFile) -> str | None:
    if file.path.endswith(".pyi"):
        return "it is a stub"
    is_program = file.import_path == "setup.py" or Path(file.path).name == "__main__.py"
    return "it is a program" if is_program else None


def _import_root(root: Path, file: SourceFile) -> Path:
    return (root / file.path).parents[file.import_path.count("/")]


def _no_package_from(folder: Path) -> Path:
    """The nearest folder that is no package: a script there imports its neighbours by name."""
    return next((f for f in (folder, *folder.parents) if not (f / "__init__.py").is_file()), folder)


def _deepest_first(folders: Iterable[Path]) -> list[str]:
    return [str(folder) for folder in sorted(folders, key=lambda f: (-len(f.parts), f))]
