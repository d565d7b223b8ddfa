"""Which of a project's modules its wheel leaves out. In doubt, a module counts as built."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import resolve_name
from typing import NamedTuple

from extractor.languages.projects import Root
from extractor.languages.python.packaging import layouts
from extractor.languages.python.packaging.files import COMPUTED, ProjectFiles, lines, strings, table
from extractor.languages.python.packaging.imports import imported_names

_MOST_BYTES = 20_000
"""Imports stand at the top."""
_ADDS_SOURCE = re.compile(r"^\s*(graft\b|\S*include\b.*(\.py|\*)(\s|$))", re.MULTILINE)


class _Source(NamedTuple):
    path: str
    module: str
    is_in_root: bool

    @property
    def package(self) -> str:
        return self.module if self.path.endswith("/__init__.py") else self.module.rpartition(".")[0]


def left_out(files: ProjectFiles, roots: Sequence[Root], module: str) -> tuple[str, ...]:
    """Of a module and those that it imports, the project's own that the wheel certainly lacks."""
    ships = _SHIPS.get(layouts.tool_of(files))
    if not (ships and roots and layouts.is_built(files) and files.are_whole):
        return ()
    if not (source := _source(files, roots, module)):
        return ()
    names = {module}
    with suppress(OSError, ImportError), open(files.place(source.path), "rb") as file:
        for name in imported_names(file.read(_MOST_BYTES)):
            whole = resolve_name(name, source.package)
            names.update([whole, whole.rpartition(".")[0]])
    # Beside the packages lie scripts, which a library may share its name with.
    own = [each for each in names if each.partition(".")[0] == module.partition(".")[0]]
    found = filter(None, [_source(files, roots, name) for name in sorted(own)])
    return tuple([each.module for each in found if not ships(files, each)])


def _source(files: ProjectFiles, roots: Sequence[Root], module: str) -> _Source | None:
    names = [module.replace(".", "/") + ending for ending in ("/__init__.py", ".py")]
    for root in (*roots, Root("", ""), Root("src", "")):
        for name in names:
            if f"{name}/".startswith(f"{root.installed_as}/".lstrip("/")):
                path = layouts.tidy(f"{root.path}/{name.removeprefix(root.installed_as)}")
                if os.path.isfile(files.place(path)):
                    return _Source(path, module, root in roots)
    return None


def _setuptools(files: ProjectFiles, source: _Source) -> bool:
    packages, modules = layouts.packages_of(files), layouts.setuptools_option(files, "py_modules")
    if COMPUTED in (packages, modules, *strings(packages), *strings(modules)):
        return True
    if packages is None and modules is None:
        return source.is_in_root
    # A listed module brings the `__init__.py` of its package.
    named = {name for each in layouts.listed(modules) for name in (each, each.rpartition(".")[0])}
    if not source.package or source.module in named:
        return source.module in named
    searches = (
        [each for each in packages if isinstance(each, dict)] if type(packages) is list else []
    )
    is_found = any(_finds(files, search, source) for search in searches)
    if is_found or source.package in layouts.listed(packages):
        return True
    # A subpackage that is not listed may still come along as data.
    data = layouts.setuptools_option(files, "package_data")
    patterns = [e for v in (data.values() if isinstance(data, dict) else [data]) for e in lines(v)]
    manifest = files.text("MANIFEST.in") if "MANIFEST.in" in files.names else ""
    plugins = f"{table(files.pyproject, 'build-system')} {files.setup_py}"
    may_be_data = (
        _ADDS_SOURCE.search(manifest)
        or re.search(rf"\.py\b|\*(?![.\w/])|{COMPUTED}", " ".join(patterns))
        or re.search("scm|git", plugins)
    )
    return bool(source.is_in_root and may_be_data)


def _finds(files: ProjectFiles, search: dict[str, object], source: _Source) -> bool:
    if COMPUTED in [each for value in search.values() for each in strings(value)]:
        return True
    included, excluded = (layouts.listed(search.get(key)) for key in ("include", "exclude"))
    folders = source.path.split("/")[:-1]
    start = len(folders) - source.package.count(".") - 1
    packages = ["/".join(folders[: end + 1]) for end in range(start, len(folders))]
    return (
        "/".join(folders[:start]) in map(layouts.tidy, layouts.listed(search.get("where")) or [""])
        and layouts.matches_any(source.package, included or ["*"])
        and not layouts.matches_any(source.package, excluded)
        and bool(
            search.get("namespaces", True) or all(layouts.is_package(files, p) for p in packages)
        )
    )


def _hatch(files: ProjectFiles, source: _Source) -> bool:
    options = layouts.hatch_options(files)

    def has(key: str) -> bool:
        return _matches(strings(options.get(key)), source)

    if "hooks" in options or has("artifacts") or _globs([*table(options, "force-include")], source):
        return True
    is_by_pattern = options.get("include") and not options.get("only-include")
    is_chosen = (
        has("include") if is_by_pattern and not options.get("packages") else source.is_in_root
    )
    folder = source.path.rpartition("/")[0] or "."
    is_refused = options.get("only-packages") and not layouts.is_package(files, folder)
    return is_chosen and not (has("exclude") or is_refused)


def _poetry(files: ProjectFiles, source: _Source) -> bool:
    poetry = table(files.tools, "poetry")
    included = [each for each in poetry.get("include", ()) if isinstance(each, dict)]
    added = [str(e.get("path")) for e in included if "wheel" in strings(e.get("format"))]
    packages = [each for each in poetry.get("packages", ()) if isinstance(each, dict)]
    chosen = [f"{each.get('from', '.')}/{each.get('include')}" for each in packages]
    is_chosen = source.is_in_root and (not chosen or _globs(chosen, source))
    is_excluded = _globs(strings(poetry.get("exclude")), source)
    return "build" in poetry or _globs(added, source) or (is_chosen and not is_excluded)


def _flit(files: ProjectFiles, source: _Source) -> bool:
    """Of a namespace package, it builds only the part that is named."""
    named = str(table(files.tools, "flit", "module").get("name", ""))
    return source.is_in_root and ("." not in named or f"{source.module}.".startswith(f"{named}."))


def _pdm(files: ProjectFiles, source: _Source) -> bool:
    build = layouts.pdm_options(files)
    included, excluded = strings(build.get("includes")), lines(build.get("excludes"))
    is_excluded = _globs(excluded + lines(build.get("source-includes") or "tests"), source)
    if included:  # The more specific of two patterns wins, so a file that has both may be built.
        is_narrower = any(_globs(excluded, source._replace(path=each)) for each in included)
        return _globs(included, source) and (is_narrower or not is_excluded)
    is_in_package = layouts.is_package(files, source.path.partition("/")[0])
    return (source.is_in_root or is_in_package) and not is_excluded


def _uv(files: ProjectFiles, source: _Source) -> bool:
    options = table(files.tools, "uv", "build-backend")
    own = re.sub(r"[-.]+", "_", str(files.project.get("name"))).lower()
    tops = strings(options.get("module-name", own))
    is_chosen = options.get("namespace") or any(
        f"{source.module}.".startswith(f"{t}.") for t in tops
    )
    excluded = strings(options.get("source-exclude")) + strings(options.get("wheel-exclude"))
    return bool(is_chosen) and not _globs([f"**/{each}" for each in excluded], source)


def _globs(patterns: list[str], source: _Source) -> bool:
    """Whether one of them, from the project's folder, matches the file or a folder above it."""
    return _matches([f"/{layouts.tidy(each)}" for each in patterns], source)


def _matches(patterns: list[str], source: _Source) -> bool:
    """As lines of a .gitignore."""
    if not patterns:
        return False
    from pathspec import GitIgnoreSpec  # Slow to load, and most projects have no patterns.

    return GitIgnoreSpec.from_lines(patterns).match_file(source.path)


_SHIPS: dict[str, Callable[[ProjectFiles, _Source], bool]] = {
    "setuptools": _setuptools,
    "hatch": _hatch,
    "poetry": _poetry,
    "flit": _flit,
    "pdm": _pdm,
    "uv": _uv,
}
