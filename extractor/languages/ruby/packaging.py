"""Which folders are Ruby projects, and what a gemspec or a pack's package.yml declares."""

import re
from collections.abc import Collection
from pathlib import Path

from extractor.languages.projects import Project, Root
from extractor.model.tree import Gap, Requirement

_HOLDERS_OF_PARTS = ("packs", "components", "engines")
_STRING = r"""\s*\(?\s*(?:"([^"#]*)"|'([^']*)'|%q[{<(]([^}>)]*)[}>)])?"""
_DEPENDENCY = re.compile(
    rf"^[^#\n]*\.add_(runtime_|development_)?dependency{_STRING}", re.MULTILINE
)


def is_project(folder: str, names: Collection[str]) -> bool:
    """A gem, a Rack application, or a pack, component or engine of one.

    A Gemfile is no sign: Python projects keep one beside their Jekyll docs.
    """
    if "config.ru" in names or any(name.endswith(".gemspec") for name in names):
        return True
    if "package.yml" not in names and not (
        "app" in names and Path(folder).parent.name in _HOLDERS_OF_PARTS
    ):
        return False
    return any(any(Path(folder, code).rglob("*.rb")) for code in ("app", "lib") if code in names)


def read_project(folder: Path, names: Collection[str]) -> Project:
    file = min((name for name in names if name.endswith(".gemspec")), default=None)
    if file is None:
        return Project(file=next((n for n in ("package.yml", "config.ru") if n in names), "app"))
    try:
        text = (folder / file).read_text("utf-8-sig") if (folder / file).is_file() else ""
    except (OSError, UnicodeDecodeError):
        reason = "what this file declares is unknown: it cannot be read as UTF-8"
        unread = Gap(file, 1, "cannot be read; make it readable, as UTF-8", "unreadable")
        return Project(file=file, gaps=(Gap(file, 1, reason, "packaging"),), unread=(unread,))
    requirements, gaps = set(), []
    for found in _DEPENDENCY.finditer(text):
        if name := _literal(found):
            requirements.add(
                Requirement(name, "development" if found[1] == "development_" else None)
            )
        else:
            line = text.count("\n", 0, found.end()) + 1
            gaps.append(Gap(file, line, "a dependency is computed", "packaging"))
    name = _literal(re.search(rf"(?:\.name\s*=|Specification\.new(?=[\s(]+['\"])){_STRING}", text))
    paths = re.search(r"\.require_paths?\s*=(.*)", text)
    folders = (
        re.findall(r"[\w/-]+", paths[1].replace("%w", "").replace(".freeze", "")) if paths else []
    )
    return Project(
        file=file,
        distribution=name or file.removesuffix(".gemspec"),
        summary=" ".join(_literal(re.search(rf"\.summary\s*={_STRING}", text)).split()),
        version=_literal(re.search(rf"\.version\s*={_STRING}", text)) or None,
        roots=tuple(Root(path, "") for path in folders),
        requirements=tuple(sorted(requirements, key=lambda each: (each.name, each.extra or ""))),
        requirements_complete=bool(name) and not gaps,
        gaps=tuple(gaps),
    )


def _literal(found: re.Match[str] | None) -> str:
    """The string that a pattern ending in `_STRING` matched, unless it is computed."""
    return next(filter(None, found.groups()[-3:]), "") if found else ""
