"""Where each build back end finds a project's packages, and under which names it installs them."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Any

from extractor.languages.projects import PLUGIN_FOLDERS, Root
from extractor.languages.python.packaging.files import (
    COMPUTED,
    PROJECT_FILES,
    ProjectFiles,
    Table,
    lines,
    strings,
    table,
)

_NO_LIBRARY = {*PLUGIN_FOLDERS, "docs", "doc", "examples", "scripts", "tools", "tests", "test"}
_NO_LIBRARY |= {"build", "dist", "venv", "design"}


def roots(files: ProjectFiles, name: str) -> tuple[Root, ...]:
    """`name` is the project's, as written."""
    found = _LAYOUTS.get(tool_of(files), _setuptools)(files, re.sub(r"[-.]+", "_", name))
    roots = (Root(tidy(root.path) or ".", tidy(root.installed_as)) for root in found)
    return tuple(
        root
        for root in dict.fromkeys(roots)
        if root != Root(".", "")
        and not root.path.startswith("..")
        and os.path.exists(files.place(root.path))
    )


def is_built(files: ProjectFiles) -> bool | None:
    said = table(files.tools, "uv").get("package"), table(files.tools, "poetry").get("package-mode")
    if False in said or "manage.py" in files.names:
        return False
    declares = files.setup_py or "options" in files.setup_cfg or "build-system" in files.pyproject
    return True if declares else None


def tool_of(files: ProjectFiles) -> str:
    """The back end that builds it. "" for one that is unknown."""
    backend = str(table(files.pyproject, "build-system").get("build-backend", ""))
    if tool := _TOOL_OF_BACKEND.get(re.split("[.:]", backend)[0]):
        return tool
    if not (files.setup_py or "options" in files.setup_cfg):
        tool = next((tool for tool in _LAYOUTS if tool in files.tools), None)
        if tool and (not backend or tool == "setuptools"):
            return tool
        if backend:
            reason = f"the build back end `{backend}` is unknown, so names follow the folders"
            files.add_gap("pyproject.toml", "build-backend", reason)
    return (
        "" if backend and not files.setup_py and "setuptools" not in files.tools else "setuptools"
    )


def setuptools_option(files: ProjectFiles, key: str) -> Any:
    own = table(files.tools, "setuptools")
    return own.get(key.replace("_", "-"), files.setup_option("options", key)[0])


def packages_of(files: ProjectFiles) -> Any:
    """setuptools' `packages`. In a list, a table stands for a search."""
    packages = setuptools_option(files, "packages")
    if isinstance(packages, str) and packages.strip() in ("find:", "find_namespace:"):
        search = table(files.setup_cfg, "options.packages.find")
        return [search | {"namespaces": "namespace" in packages}]
    return [table(packages, "find")] if isinstance(packages, dict) else packages


def _setuptools(files: ProjectFiles, name: str) -> Iterator[Root]:
    folders = _package_folders(files, setuptools_option(files, "package_dir"))
    yield from (Root(folder, package.replace(".", "/")) for package, folder in folders.items())
    base, packages = folders.get("", "."), packages_of(files)
    for each in packages if isinstance(packages, list) else []:
        if isinstance(each, dict):
            yield from _searched(files, each, folders)
    tops = [package.partition(".")[0] for package in listed(packages)]
    yield from (_below(base, top) for top in tops if top not in folders)
    modules = listed(setuptools_option(files, "py_modules"))
    yield from (_below(base, f"{module.replace('.', '/')}.py") for module in modules)
    if packages in (None, COMPUTED) and not modules and not folders:
        # Without a word on building, it may be an application that imports `src.shop` in place.
        is_built = packages is None and (files.setup_py or "build-system" in files.pyproject)
        yield from (_automatic(files) if is_built and name else []) or _discovered(files, name)


def _package_folders(files: ProjectFiles, declared: object) -> dict[str, str]:
    if isinstance(declared, str):
        pairs = [line.partition("=") for line in listed(declared)]
        declared = {key.strip(): folder.strip() for key, _, folder in pairs} or {"": declared}
    found = declared if isinstance(declared, dict) else {}
    if COMPUTED in found.values():
        files.add_gap("setup.py", "package_dir", "`package_dir` is computed; names follow folders")
    return {
        key: value for key, value in found.items() if isinstance(value, str) and value != COMPUTED
    }


def listed(value: object) -> list[str]:
    """The items of a list, which setup.cfg writes with commas or line ends."""
    items = (item.strip() for line in lines(value) for item in line.split(","))
    return [item for item in items if item and item != COMPUTED]


def _searched(files: ProjectFiles, search: Table, folders: dict[str, str]) -> Iterator[Root]:
    """What `find` gives."""
    included = [pattern.partition(".")[0] for pattern in listed(search.get("include"))] or ["*"]
    for where in listed(search.get("where")) or ["."]:
        if tidy(where):
            if tidy(where) not in map(tidy, folders.values()):
                yield Root(where, "")
            continue
        for top in _folders_in(files, "."):
            if (
                matches_any(top, included)
                and not matches_any(top, listed(search.get("exclude")))
                and (search.get("namespaces", True) or is_package(files, top))
                and (included != ["*"] or _is_library(files, top))
            ):
                yield Root(top, top)


def _automatic(files: ProjectFiles) -> list[Root]:
    """setuptools takes what `src` holds, or else the one folder with code."""
    tops = [top for top in _folders_in(files, ".") if top not in _NO_LIBRARY]
    if "src" in tops:
        return [Root("src", "")]
    is_the_one = len(tops) == 1 and any((files.folder / tops[0]).rglob("*.py"))
    return [Root(tops[0], tops[0])] if is_the_one and _is_library(files, tops[0]) else []


def _discovered(files: ProjectFiles, name: str) -> list[Root]:
    """The layouts that back ends find by themselves."""
    if not name and not files.setup_py:  # The files may only configure tools.
        return []
    if "src" in files.names and _folders_in(files, "src") and not is_package(files, "src"):
        return [Root("src", "")]
    wanted = (name.lower(), name.lower().partition("_")[0])
    tops = sorted(filter(str.isidentifier, files.names))
    named = [top for top in tops if top.lower() in wanted and os.path.isdir(files.place(top))]
    regular = (top for top in tops if top not in _NO_LIBRARY and is_package(files, top))
    if found := [Root(top, top) for top in named or regular if _is_library(files, top)]:
        return found
    return _module(files, name, ["src", "."])


def hatch_options(files: ProjectFiles) -> Table:
    build = table(files.toml("hatch.toml"), "build") or table(files.tools, "hatch", "build")
    return build | table(build, "targets", "wheel")


def _hatch(files: ProjectFiles, name: str) -> Iterator[Root]:
    options = hatch_options(files)
    sources = options.get("sources")
    moves = sources if isinstance(sources, dict) else dict.fromkeys(strings(sources), "")
    moves = {tidy(path): str(target) for path, target in moves.items()}
    packages = list(map(tidy, strings(options.get("packages"))))
    chosen = strings(options.get("only-include")) or packages or strings(options.get("include"))
    for path in map(_before_any_glob, chosen):
        source = next((s for s in sorted(moves) if not s or f"{path}/".startswith(f"{s}/")), None)
        if source is not None:
            yield Root(path, f"{moves[source]}/{path.removeprefix(source)}")
        else:
            yield Root(path, posixpath.basename(path) if path in packages else path)
    yield from (Root(path, target) for path, target in moves.items())
    yield from (Root(path, str(to)) for path, to in table(options, "force-include").items())
    if not chosen:
        tops = _folders_in(files, ".")
        spaces = [top for top in tops if is_package(files, f"{top}/{name.lower()}")]
        found = _module(files, name, [".", "src"]) or [Root(top, top) for top in spaces[:1]]
        yield from (root for root in found or _discovered(files, name) if not moves)


def _poetry(files: ProjectFiles, name: str) -> Iterator[Root]:
    packages = table(files.tools, "poetry").get("packages")
    if not isinstance(packages, list) or not packages:
        yield from _module(files, name, [".", "src"]) or _discovered(files, name)
        return
    for each in packages:
        if isinstance(each, dict) and "wheel" in strings(each.get("format", "wheel")):
            path = _before_any_glob(str(each.get("include", "")))
            yield Root(f"{each.get('from', '.')}/{path}", f"{each.get('to', '')}/{path}")


def _flit(files: ProjectFiles, name: str) -> list[Root]:
    flit = table(files.tools, "flit")
    module = table(flit, "module").get("name") or table(flit, "metadata").get("module") or name
    return _module(files, str(module).partition(".")[0], [".", "src"]) or _discovered(files, name)


def pdm_options(files: ProjectFiles) -> Table:
    return table(files.tools, "pdm") | table(files.tools, "pdm", "build")


def _pdm(files: ProjectFiles, name: str) -> list[Root]:
    build = pdm_options(files)
    included = [_before_any_glob(path) for path in strings(build.get("includes"))]
    in_src = not included or any(f"{path}/".startswith("src/") for path in included)
    default = "src" if in_src and os.path.isdir(files.place("src")) else "."
    if base := tidy(str(build.get("package-dir", default))):
        others = [path for path in included if not f"{path}/".startswith(f"{base}/")]
        return [Root(base, ""), *(Root(path, path) for path in others)]
    return [Root(path, path) for path in included] or _discovered(files, name)


def _uv(files: ProjectFiles, name: str) -> list[Root]:
    options = table(files.tools, "uv", "build-backend")
    if base := tidy(str(options.get("module-root", "src"))):
        return [Root(base, "")] if os.path.isdir(files.place(base)) else _discovered(files, name)
    modules = strings(options.get("module-name", name.lower()))
    return [_below(".", module.partition(".")[0]) for module in modules]


def _maturin(files: ProjectFiles, name: str) -> list[Root]:
    options = table(files.tools, "maturin")
    if base := tidy(str(options.get("python-source", ""))):
        return [Root(base, "")]
    top = str(options.get("module-name", name)).partition(".")[0]
    further = [_below(".", package) for package in strings(options.get("python-packages"))]
    return [*_module(files, top, [".", "src"]), *further]


def _scikit_build(files: ProjectFiles, name: str) -> list[Root]:
    packages = table(files.tools, "scikit-build", "wheel").get("packages")
    if isinstance(packages, dict):
        return [Root(str(path), package) for package, path in packages.items()]
    named = [Root(path, posixpath.basename(tidy(path))) for path in strings(packages)]
    return named or _module(files, name, ["src", "python", "."])


def _module(files: ProjectFiles, name: str, bases: list[str]) -> list[Root]:
    """The package or module of this name, in the first of the folders that has it."""
    for base in bases if name else ():
        for each in (name, name.lower(), f"{name}.py", f"{name.lower()}.py"):
            if os.path.exists(files.place(f"{base}/{each}")):
                return [_below(base, each)]
    return []


def _below(base: str, path: str) -> Root:
    return Root(posixpath.join(base, path), path)


def tidy(path: str) -> str:
    """Without dots and outer slashes; empty for the project's own folder."""
    return "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", "."))


def _before_any_glob(pattern: str) -> str:
    parts = tidy(pattern).split("/")
    return "/".join(takewhile(lambda part: not re.search(r"[*?\[]", part), parts))


def matches_any(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _folders_in(files: ProjectFiles, path: str) -> list[str]:
    try:
        with os.scandir(files.place(path)) as entries:
            return sorted(e.name for e in entries if e.name.isidentifier() and e.is_dir())
    except OSError:
        return []


def is_package(files: ProjectFiles, path: str) -> bool:
    return os.path.isfile(files.place(f"{path}/__init__.py"))


def _is_library(files: ProjectFiles, top: str) -> bool:
    """A search for everything also finds the folders that hold other projects."""
    if is_package(files, top) and {top, files.folder.name}.isdisjoint(PLUGIN_FOLDERS):
        return True
    patterns = (depth + name for depth in ("", "*/", "*/*/") for name in PROJECT_FILES)
    inner = (path for pattern in patterns for path in (files.folder / top).glob(pattern))
    return all(path.name == "setup.py" and path.with_name("__init__.py").exists() for path in inner)


_LAYOUTS: dict[str, Callable[[ProjectFiles, str], Iterable[Root]]] = {
    "setuptools": _setuptools,
    "poetry": _poetry,
    "flit": _flit,
    "maturin": _maturin,
    "scikit-build": _scikit_build,
    "hatch": _hatch,
    "pdm": _pdm,
    "uv": _uv,
}
_TOOL_OF_BACKEND = {
    "setuptools": "setuptools",
    "poetry": "poetry",
    "poetry_dynamic_versioning": "poetry",
    "flit": "flit",
    "flit_core": "flit",
    "flit_scm": "flit",
    "maturin": "maturin",
    "scikit_build_core": "scikit-build",
    "hatchling": "hatch",
    "pdm": "pdm",
    "uv": "uv",
    "uv_build": "uv",
}
