"""A project's name, summary, entry points and dependencies, from whichever file has them."""

import posixpath
import re
from collections.abc import Iterator
from textwrap import dedent

from extractor.languages.python.packaging.files import (
    COMPUTED,
    ProjectFiles,
    Table,
    lines,
    strings,
    table,
)
from extractor.languages.python.packaging.layouts import tool_of
from extractor.languages.python.packaging.versions import from_poetry, specifiers
from extractor.model.tree import EntryPoint, Requirement

_PYPROJECT = "pyproject.toml"
_EXTRAS = re.compile(r"\s*\[([^]]*)\]")
_IN_EXTRA = re.compile(r"""extra\s*==\s*["']([^"']+)""")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@,])")


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def name(files: ProjectFiles) -> str | None:
    flit = table(files.tools, "flit", "metadata")
    found = _text(files, "name", flit.get("dist-name") or flit.get("module"))
    if found == COMPUTED:
        files.add_gap("setup.py", "name", "the project's `name` is computed")
    return None if found in ("", COMPUTED) else found


def summary(files: ProjectFiles) -> str:
    return " ".join(_text(files, "description").replace(COMPUTED, "").split())


def _text(files: ProjectFiles, key: str, last_choice: object = None) -> str:
    choices = (
        files.project.get(key),
        table(files.tools, "poetry").get(key),
        files.setup_option("metadata", key)[0],
        last_choice,
    )
    return next((choice for choice in choices if choice and isinstance(choice, str)), "")


def entry_points(files: ProjectFiles) -> tuple[EntryPoint, ...]:
    found: dict[tuple[str, str], EntryPoint] = {}
    for path, groups in _entry_point_tables(files):
        for group, entries in groups.items():
            for key, target in _entries(entries):
                if COMPUTED in (group, key, target):
                    files.add_gap(path, "entry_points", "some `entry_points` are computed")
                    continue
                exact = rf"(?<![\w.-]){re.escape(key)}[\"']?\s*=.*{re.escape(target)}"
                line = files.line_of(path, exact, re.escape(target), re.escape(group))
                found.setdefault((group, key), EntryPoint(group, key, target, path, line))
    if not found and "entry-points" in strings(files.project.get("dynamic")) and not files.setup_py:
        files.add_gap(_PYPROJECT, "dynamic", "the entry points are left to the build back end")
    return tuple(found[key] for key in sorted(found))


def _entry_point_tables(files: ProjectFiles) -> Iterator[tuple[str, Table]]:
    hidden = {"scripts": files.project.get("scripts"), "plugins": files.project.get("entry-points")}
    for owner, plugins in (
        (files.project, "entry-points"),
        ({key: value for key, value in _poetry(files).items() if not hidden.get(key)}, "plugins"),
        (table(files.tools, "flit"), "entrypoints"),
    ):
        yield _PYPROJECT, table(owner, plugins)
        yield _PYPROJECT, {"console_scripts": owner.get("scripts")}
        yield _PYPROJECT, {"gui_scripts": owner.get("gui-scripts")}
    declared, path = files.setup_option("options", "entry_points")
    listed = _files_named(declared) or _dynamic_files(files, "entry-points")
    for each in listed:
        yield each, files.ini(each, files.text(each))
    if isinstance(declared, dict):
        yield path, declared
    elif declared == COMPUTED:
        yield path, {COMPUTED: COMPUTED}
    elif declared and not listed:
        yield path, files.ini(path, "\n".join(lines(dedent("\n".join(strings(declared))))))


def _entries(entries: object) -> Iterator[tuple[str, str]]:
    if isinstance(entries, dict):
        for key, target in entries.items():
            if isinstance(target, dict):  # Poetry's long form, which may also name a plain file.
                target = target.get("type") != "file" and (
                    target.get("reference") or target.get("callable")
                )
            if isinstance(target, str):
                yield key, target
        return
    for line in lines(entries):
        key, _, target = line.partition("=")
        yield key.strip(), target.strip()


def requirements(files: ProjectFiles) -> tuple[tuple[Requirement, ...], bool]:
    """They, and whether they are all."""
    found, is_complete = set(), True
    for path, extra, written in _requirement_lists(files):
        for line in lines(written):
            if match := _REQUIREMENT.match(line):
                optional = extra and normalised(extra.partition(":")[0])  # After it is a marker.
                asked = _EXTRAS.match(line, match.end(1))
                extras = map(normalised, asked[1].replace(",", " ").split()) if asked else ()
                admitted = specifiers(line[asked.end() if asked else match.end(1) :])
                marker = (line.partition(";")[2] or (extra or "").partition(":")[2]).strip()
                name = normalised(match[1])
                found.add(Requirement(name, optional or None, tuple(extras), admitted, marker))
            elif not line.startswith(("--", "-c", "-i", "-f")):  # Options of pip.
                key = "extras_require" if extra else "install_requires"
                what = f"dependencies of {'extras' if extra else 'the project'}"
                how = "are computed" if line == COMPUTED else "are not given by name"
                files.add_gap(path, key if path == "setup.py" else "dynamic", f"some {what} {how}")
                is_complete = False
    return tuple(
        sorted(found, key=lambda r: (r.name, r.extra or "", r.extras, r.versions, r.marker))
    ), is_complete


def _requirement_lists(files: ProjectFiles) -> Iterator[tuple[str, str | None, object]]:
    """Each list of requirements, with its file and its extra."""
    lists: list[tuple[str, str | None, object]] = []
    flit = table(files.tools, "flit", "metadata")
    for path, required, extras in (
        (_PYPROJECT, files.project.get("dependencies"), files.project.get("optional-dependencies")),
        (_PYPROJECT, flit.get("requires"), flit.get("requires-extra")),
    ):
        lists += _with_extras(path, required, extras)
    dynamic = strings(files.project.get("dynamic"))
    lists += _of_poetry(files)
    if not files.project or "dependencies" in dynamic:
        required, path = files.setup_option("options", "install_requires")
        listed = _dynamic_files(files, "dependencies")
        lists.append((path, None, required))
        lists += [(each, None, files.text(each)) for each in listed]
        is_given = any(written for _, extra, written in lists if extra is None)
        if dynamic and not (files.setup_py or is_given or _poetry(files)):
            lists.append((_PYPROJECT, None, COMPUTED))
    elif "briefcase" in files.tools:  # It adds to them for each app and platform.
        lists.append((_PYPROJECT, None, COMPUTED))
    if not files.project or "optional-dependencies" in dynamic:
        extras, path = files.setup_option("options", "extras_require")
        lists += _with_extras(path, None, extras)
        for extra in table(files.tools, "setuptools", "dynamic", "optional-dependencies"):
            listed = _dynamic_files(files, "optional-dependencies", extra)
            lists += [(each, extra, files.text(each)) for each in listed]
        is_given = any(extra for _, extra, _ in lists)
        if "optional-dependencies" in dynamic and not (
            files.setup_py or is_given or _poetry(files)
        ):
            lists.append((_PYPROJECT, COMPUTED, COMPUTED))
    for path, group, written in lists:
        listed = _files_named(written)
        yield from ((each, group, files.text(each)) for each in listed)
        if not listed:
            yield path, group, written


def _with_extras(
    path: str, required: object, extras: object
) -> Iterator[tuple[str, str | None, object]]:
    yield path, None, required
    if isinstance(extras, dict):
        yield from ((path, extra, written) for extra, written in extras.items())
    elif extras == COMPUTED:
        yield path, COMPUTED, COMPUTED


def _poetry(files: ProjectFiles) -> Table:
    """Its table, unless another back end builds from `[project]`."""
    is_ignored = files.project and tool_of(files) != "poetry"
    return {} if is_ignored else table(files.tools, "poetry")


def _of_poetry(files: ProjectFiles) -> Iterator[tuple[str, str | None, object]]:
    """Beside a `[project]` that lists some, they count only for the sort that it leaves dynamic."""
    poetry, project = _poetry(files), files.project
    has_required = bool(project.get("dependencies"))
    has_optional = any(table(project, "optional-dependencies").values())
    is_mixed = any(each.endswith("dependencies") for each in strings(project.get("dynamic")))
    extras = {} if has_required or has_optional else table(poetry, "extras")
    for name, choices in table(poetry, "dependencies").items():
        for choice in choices if isinstance(choices, list) else [choices]:
            options = choice if isinstance(choice, dict) else {}
            groups = [e for e in extras if normalised(name) in map(normalised, strings(extras[e]))]
            groups += _IN_EXTRA.findall(str(options.get("markers")))
            is_optional = bool(options.get("optional") or groups)
            is_taken = has_optional if is_optional else has_required
            if (
                name.lower() != "python"
                and not is_taken
                and (is_mixed or not has_required + has_optional)
            ):
                line = f"{name}[{','.join(strings(options.get('extras')))}]{from_poetry(choice)}"
                yield from (
                    (_PYPROJECT, extra, line) for extra in (groups if is_optional else [None])
                )


def _dynamic_files(files: ProjectFiles, *keys: str) -> list[str]:
    return _inside(strings(table(files.tools, "setuptools", "dynamic", *keys).get("file")))


def _files_named(value: object) -> list[str]:
    """Those of a `file:` directive of setup.cfg."""
    is_directive = isinstance(value, str) and value.startswith("file:")
    return _inside(str(value).removeprefix("file:").split(",")) if is_directive else []


def _inside(paths: list[str]) -> list[str]:
    """As setuptools, read no file outside the project."""
    tidy = (posixpath.normpath(path.strip()) for path in paths)
    return [path for path in tidy if not path.startswith(("/", "../"))]
