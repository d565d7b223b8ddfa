"""Read a Python project's files, unrun, for what its built wheel would say.

`files` loads them, `layouts` knows where each build back end finds packages, and `metadata` has
the name, the entry points and the dependencies. `versions` has what is said of versions, and
`contents` knows what a wheel leaves out.
"""

import re
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from extractor.languages.projects import Memo, Project
from extractor.languages.python.packaging import contents, layouts, metadata, versions
from extractor.languages.python.packaging.files import PROJECT_FILES, ProjectFiles, table
from extractor.languages.python.packaging.metadata import normalised

_LOWEST_DEFAULT_MINOR = 11
_USES_SETUPTOOLS = re.compile(rb"^\s*(from|import)\s+(setuptools|distutils)\b", re.MULTILINE)


def is_project(folder: str, names: Collection[str]) -> bool:
    found = [name for name in PROJECT_FILES if name in names]
    if found != ["setup.py"] or "__init__.py" not in names:
        return bool(found)
    script = Path(folder, "setup.py")  # In a package, it may be just a module.
    try:
        return script.is_file() and bool(_USES_SETUPTOOLS.search(script.read_bytes()))
    except OSError:
        return False


def read_project(folder: Path, names: Collection[str], memo: Memo) -> Project:
    files = ProjectFiles(folder, names, memo)
    name = metadata.name(files)
    roots = layouts.roots(files, name or "")
    entry_points = tuple(
        replace(each, left_out=contents.left_out(files, roots, each.module))
        for each in metadata.entry_points(files)
    )
    requirements, is_complete = metadata.requirements(files)
    standard_name = files.project.get("name")
    return Project(
        file=files.main,
        name=standard_name if isinstance(standard_name, str) else None,
        distribution=normalised(name) if name else None,
        summary=metadata.summary(files),
        version=versions.version(files, name or "", roots),
        requires_python=versions.requires_python(files),
        is_built=layouts.is_built(files),
        roots=roots,
        entry_points=entry_points,
        requirements=requirements,
        requirements_complete=is_complete and name is not None and files.are_whole,
        gaps=tuple(sorted(files.gaps)),
        unread=tuple(sorted(files.unread)),
    )


def default_version(folder: Path) -> str:
    """The floor of `requires-python`, but none older than the standard library that we know."""
    pyproject = ProjectFiles(folder, ["pyproject.toml"]).pyproject
    wanted = str(table(pyproject, "project").get("requires-python"))
    floor = re.search(r"(?:>=|~=|==)\s*3\.(\d+)", wanted)
    return f"3.{max(_LOWEST_DEFAULT_MINOR, int(floor[1]) if floor else 0)}"
