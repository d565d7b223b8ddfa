"""Output folders. Each page is replaced whole or not at all, and others' files are left alone."""

import os
import posixpath
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec import Struct

from extractor.model.errors import SystemModelError
from extractor.model.pages import FORMAT, StoredPage, StoredPages, marked
from extractor.project.validation import read_text
from extractor.project.writing import DRAFT, replace_file


class Written(Struct, frozen=True):
    folder: str
    changed: int
    unchanged: int
    removed: int


def read_pages(root: Path, folder: str) -> StoredPages:
    """What is in a folder of the workspace, which need not exist."""
    step = folder
    while step:
        _refuse_unless_folder(root, step)
        step = posixpath.dirname(step)
    pages, foreign = {}, []
    for name in _names_in(root, folder):
        if page := _own_page(f"{root}/{folder}/{name}", name):
            pages[name] = page
        else:
            foreign.append(name)
    for name, page in pages.items():
        if page.format > FORMAT:
            raise SystemModelError(
                f"{folder}/{name}: written in page format {page.format}, and this release knows"
                f" only {FORMAT}. Upgrade system-model, or delete the pages and generate them anew."
            )
    return StoredPages(folder, pages, tuple(foreign))


def write_pages(root: Path, stored: StoredPages, pages: Mapping[str, str]) -> Written:
    """Make the folder hold these pages. One that differs only in its line ends stays as it is."""
    if in_the_way := stored.in_the_way(pages):
        paths = ", ".join(f"{stored.folder}/{name}" for name in in_the_way.values())
        raise SystemModelError(
            f"{paths}: not written by system-model, so it will not be overwritten."
            " Move it away, or set `output` in the config to another folder."
        )
    changed = [n for n in pages if n not in stored.pages or stored.pages[n].text != pages[n]]
    orphans = [name for name in stored.pages if name not in pages]
    folder = root / stored.folder
    name = ""
    try:
        if changed:
            folder.mkdir(parents=True, exist_ok=True)
        for name in changed:
            replace_file(folder / name, pages[name].encode())
        # Last, so that no page which is still there links to one that is gone.
        for name in (*orphans, *filter(DRAFT.fullmatch, stored.foreign)):
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise SystemModelError(
            f"{PurePosixPath(stored.folder, name)}: cannot be written: {error.strerror}."
            " Every page is still whole. Mend that and run `generate` again."
        ) from error
    if orphans and not pages:
        with suppress(OSError):  # It holds someone else's file.
            folder.rmdir()
            if folder.parent.name == "design":
                folder.parent.rmdir()
    return Written(stored.folder, len(changed), len(pages) - len(changed), len(orphans))


def _refuse_unless_folder(root: Path, path: str) -> None:
    try:
        mode = os.lstat(f"{root}/{path}").st_mode
    except OSError:
        return
    if not stat.S_ISDIR(mode):
        what = "a link, and pages are not written through links"
        raise SystemModelError(
            f"{path}: {what if stat.S_ISLNK(mode) else 'a file, where pages need a folder'}."
            " Make it a folder, or set `output` in the config to another."
        )


def _names_in(root: Path, folder: str) -> list[str]:
    try:
        return sorted(os.listdir(f"{root}/{folder}"))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise SystemModelError(f"{folder}: {error.strerror}. Make it readable.") from error


def _own_page(path: str, name: str) -> StoredPage | None:
    if not name.endswith(".md") or os.path.islink(path):
        return None
    try:
        text = read_text(path)
    except SystemModelError:
        return None
    mark = marked(text)
    return StoredPage(text, mark[1]) if mark and mark[0] == name else None
