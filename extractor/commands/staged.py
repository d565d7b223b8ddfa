"""What a commit would lack, though it is in the folder."""

import posixpath

from extractor.project.config import OWN_FILE
from extractor.project.copies import repository_around, seen_from
from extractor.project.git.snapshot import unstaged
from extractor.project.layout import Workspace
from extractor.project.projects import is_project_file
from extractor.render.terminal import few

_INPUTS = ("patterns.yaml", "baseline.jsonl", "outside.json", "templates")


def left_out_of_commit(workspace: Workspace) -> str | None:
    """The remedy, if pages are not staged, or the files that they depend on are untracked."""
    if not (repository := workspace.copy_of and repository_around(workspace)):
        return None
    homes = {".", *(unit.path for unit in workspace.units)}
    pages = {posixpath.normpath(f"{home}/{workspace.config.output}") for home in homes}
    inputs = {posixpath.normpath(f"{home}/design/{name}") for home in homes for name in _INPUTS}

    def matters(path: str, is_tracked: bool) -> bool:
        folder, name = posixpath.split(path)
        is_setting = (folder or ".") in homes and (name == OWN_FILE or is_project_file(name))
        is_input = is_setting or folder in inputs or path in inputs
        return folder in pages or (is_input and not is_tracked)

    found = unstaged(repository)
    pairs = zip(seen_from(workspace.home, repository, found), found.values(), strict=True)
    if paths := [path for path, is_tracked in pairs if matters(path, is_tracked)]:
        return f"the commit would lack {', '.join(few(paths))}. Run `git add`, and commit again."
    return None
