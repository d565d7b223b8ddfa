"""Wheels and source archives. Only what is read is unpacked, and nothing in them is run."""

import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from msgspec import structs
from packaging.utils import canonicalize_name

from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.project.discovery import workspace_at
from extractor.project.distributions.distribution import (
    Distribution,
    of_workspace,
    parsed_requirements,
)
from extractor.project.distributions.installed import COMPILED, installed_in
from extractor.project.layout import MAX_FILE_BYTES, WalkOptions
from extractor.project.projects import bears_on_the_model

SUFFIXES = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar")
MAX_BYTES = 2**30
_METADATA = re.compile(r"(.*\.(dist|egg)-info/\w+(\.txt)?|[^/]*/PKG-INFO)\Z")
_LIBRARY = re.compile(r"(?m)^[^/\n]+\.data/(purelib|platlib)/")
_PLAIN_PATH = re.compile(r"(?!/|\.\.(/|\Z))[^\\:\0]+")
_FORMAT_ERRORS = (tarfile.TarError, zipfile.BadZipFile)

Contents = dict[str, bytes]


def contents_of(archive: Path) -> Contents:
    """Source and metadata, by path. A compiled module is there, but empty. Links are left out."""
    contents: Contents = {}
    room = MAX_BYTES
    try:
        for name, stream in _members(archive):
            path = _LIBRARY.sub("", posixpath.normpath(name))
            if not _PLAIN_PATH.fullmatch(path):
                raise ValueError(f"it would write outside its folder, at {name!r}")
            if path.endswith(COMPILED):
                contents[path] = b""
            elif bears_on_the_model(path) or _METADATA.match(path):
                contents[path] = stream.read(MAX_FILE_BYTES + 1)
                if (room := room - len(contents[path])) < 0:
                    raise ValueError(f"its source is larger than {MAX_BYTES >> 30} GiB")
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, *_FORMAT_ERRORS) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise SystemModelError(
            f"{archive.name} cannot be unpacked: {cause}. Get it again."
        ) from error
    return contents


def _members(archive: Path) -> Iterator[tuple[str, io.BufferedIOBase]]:
    if archive.name.endswith((".whl", ".zip")):
        with zipfile.ZipFile(archive) as zipped:
            for each in zipped.infolist():
                if not each.is_dir():
                    with zipped.open(each) as stream:
                        yield each.filename, stream  # type: ignore[misc]
    else:
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile():
                    yield member.name, tarred.extractfile(member)  # type: ignore[misc]


def unpacked(contents: Contents, folder: Path) -> list[Distribution]:
    """`folder` is new, and has to last as long as they are read."""
    for path, data in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    tops = {path.partition("/")[0] for path in contents}
    if any(top.endswith(".dist-info") for top in tops):
        for record in folder.glob("*.dist-info/RECORD"):
            record.write_text(_LIBRARY.sub("", record.read_text("utf-8")), "utf-8")
        return installed_in(folder)
    root = folder / tops.pop() if len(tops) == 1 else folder
    workspace = workspace_at(root, Config(), WalkOptions(), alone=True)
    own = [*of_workspace(workspace, as_installed=True)]
    own = [each for each in own if each.unit.path == "."] or own
    return [_with_published_metadata(own[0], root)] if len(own) == 1 else own


def _with_published_metadata(found: Distribution, root: Path) -> Distribution:
    """What its build once worked out, where the project's files only compute it."""
    published = metadata.PathDistribution(next(root.glob("*.egg-info"), root))
    if not published.read_text("PKG-INFO"):
        return replace(found, checkout=None)
    name = canonicalize_name(published.metadata["Name"] or found.name)
    unit = structs.replace(found.unit, name=name, distribution=name, version=published.version)
    return Distribution(
        unit,
        {structs.replace(file, unit=name): place for file, place in found.files.items()},
        parsed_requirements(published.requires or ()) or found.requirements,
    )
