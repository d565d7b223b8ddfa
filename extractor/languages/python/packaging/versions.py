"""A project's own version, and the versions that it admits of Python and of its dependencies."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from extractor.languages.projects import Root
from extractor.languages.python.packaging.files import COMPUTED, ProjectFiles, strings, table

_ASSIGNED = re.compile(r"""^(?:__version__|VERSION|version)\b[^=\n]*= *["'](\d[^"']*)["']""", re.M)
_USUAL_MODULES = ("__init__", "version", "_version", "__version__", "__about__")
_FROM_TAGS = re.compile(r"setuptools[-_]scm|hatch-vcs|versioneer|dynamic-versioning|'scm'")
_SPECIFIERS = re.compile(r"[<>=!~]=?=?\d[\w.*+!-]*(,[<>=!~]=?=?\d[\w.*+!-]*)*")


def version(files: ProjectFiles, name: str, roots: Sequence[Root]) -> str | None:
    """None if only a build could tell, as when it comes from git's tags."""
    if _FROM_TAGS.search(str([table(files.pyproject, "build-system"), files.tools.get("pdm")])):
        return None
    written = files.project.get("version") or table(files.tools, "poetry").get("version")
    written = written or files.setup_option("metadata", "version")[0]
    if isinstance(written, str) and re.match(r"v?\d", written):
        return written
    is_dynamic = written or "version" in strings(files.project.get("dynamic"))
    for path in _holders(files, str(written), name, roots) if is_dynamic else ():
        is_inside = not posixpath.normpath(path).startswith(("/", "../"))
        if is_inside and os.path.isfile(files.place(path)):
            text = files.content(path).decode("utf-8-sig", "replace")
            if found := _ASSIGNED.search(text) or re.fullmatch(r"\s*(\d\S*)\s*", text):
                return found[1]
    return None


def _holders(files: ProjectFiles, written: str, name: str, roots: Sequence[Root]) -> Iterator[str]:
    """The files that the back end is told to read, or else those in which it usually stands."""
    dynamic = table(files.tools, "setuptools", "dynamic", "version")
    directive, _, argument = (part.strip() for part in written.partition(":"))
    told = [table(files.tools, tool, "version").get("path") for tool in ("hatch", "pdm")]
    if paths := strings([*told, *strings(dynamic.get("file")), directive == "file" and argument]):
        yield from paths
        return
    attribute = argument if directive == "attr" else str(dynamic.get("attr", ""))
    module = attribute.rpartition(".")[0] or table(files.tools, "flit", "module").get("name")
    stem = str(module or name).replace("-", "_").replace(".", "/")
    places = [f"{base}/{stem}" for base in (".", "src", *(root.path for root in roots))]
    for place in (*places, *(root.path for root in roots if root.installed_as and not module)):
        yield f"{place}.py"
        yield from (f"{place}/{each}.py" for each in _USUAL_MODULES)


def requires_python(files: ProjectFiles) -> str:
    written = (
        files.project.get("requires-python")
        or files.setup_option("options", "python_requires")[0]
        or from_poetry(table(files.tools, "poetry", "dependencies").get("python"))
    )
    return specifiers(str(written))


def specifiers(text: str) -> str:
    """`>=1.4,<2`, of `(>= 1.4, < 2); os_name == "nt"`. Empty if there are none, or not all."""
    bare = re.sub(r"[\s()]", "", text.partition(";")[0])
    return bare if COMPUTED not in bare and _SPECIFIERS.fullmatch(bare) else ""


def from_poetry(constraint: object) -> str:
    """`^1.4` allows what keeps its first number that is not 0, and `~1.4` what keeps both."""
    written = constraint.get("version") if isinstance(constraint, dict) else constraint
    found = re.fullmatch(r"([\^~]?) *(\d+(?:\.\d+)*)", str(written))
    if not found:
        return specifiers(str(written))
    sign, numbers = found[1], found[2].split(".")
    kept = 2 if sign == "~" else next((n for n, each in enumerate(numbers, 1) if int(each)), 3)
    return f">={found[2]},=={'.'.join(numbers[:kept])}.*" if sign else f"=={found[2]}"
