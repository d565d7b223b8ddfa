"""For commit hooks: judge what the commit will hold, not what lies in the folder.

pre-commit puts unstaged edits aside while a hook runs, but it leaves untracked files in place.
"""

import posixpath
from fnmatch import fnmatchcase

from msgspec.structs import replace

from extractor.languages import LANGUAGES
from extractor.project.config import OWN_FILE
from extractor.project.discovery import workspace_at
from extractor.project.git.index import as_patterns, untracked
from extractor.project.layout import Workspace
from extractor.render.terminal import few

_INPUTS = ("patterns.yaml", "baseline.jsonl", "outside.json", "templates")


def without_untracked(workspace: Workspace) -> Workspace:
    patterns = as_patterns(untracked(workspace.root, whole_folders=True))
    if not patterns:
        return workspace
    config = replace(workspace.config, exclude=(*workspace.config.exclude, *patterns))
    options = workspace.walk_options
    return workspace_at(workspace.root, config, options, workspace.selection, alone=False)


def left_out_of_commit(workspace: Workspace) -> str | None:
    """The remedy, if pages or the files that they depend on are untracked."""
    homes = {".", *(unit.path for unit in workspace.units)}
    inner = (workspace.config.output, *(f"design/{name}" for name in _INPUTS))
    places = {posixpath.normpath(f"{home}/{name}") for home in homes for name in inner}
    settings = [OWN_FILE, *(name for each in LANGUAGES.values() for name in each.project_files)]

    def matters(path: str) -> bool:
        folder, name = posixpath.split(path)
        if (folder or ".") in homes and any(fnmatchcase(name, each) for each in settings):
            return True
        return folder in places or path in places

    if paths := list(filter(matters, untracked(workspace.root, whole_folders=False))):
        return f"the commit would lack {', '.join(few(paths))}. Run `git add`, and commit again."
    return None
