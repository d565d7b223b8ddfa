"""For commit hooks: the workspace as git's index has it, which is what the commit will hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from extractor.project.config import load_config
from extractor.project.discovery import search_paths_of, workspace_at
from extractor.project.git.checkout import read_checkout
from extractor.project.git.refs import repository_of
from extractor.project.git.snapshot import export
from extractor.project.layout import Workspace
from extractor.project.projects import bears_on_the_model


@contextmanager
def open_staged(today: Workspace) -> Iterator[Workspace]:
    """A copy that lasts as long as the context. Outside a repository, `today` itself."""
    if read_checkout(today.root) is None:
        yield today
        return
    repository = repository_of(today.root)
    place = today.root.relative_to(repository).as_posix()
    with TemporaryDirectory(prefix="system-model-") as scratch:
        root = Path(scratch).resolve() / (today.root.name or "root")  # A package's name matters.
        export(repository, None, place, root, _is_read, others_empty=True)
        config = load_config(root)
        unsearched = structs.replace(config, search_paths=())
        staged = workspace_at(root, unsearched, today.walk_options, today.selection, alone=True)
        yield replace(
            staged,
            config=config,
            search_paths=search_paths_of(today.root, config),
            copy_of=today.root,
        )


def _is_read(path: str) -> bool:
    """Of other files it only matters that they exist, as for a note that names one."""
    return bears_on_the_model(path) or path.endswith(".md") or "design" in path.split("/")
