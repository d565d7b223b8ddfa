"""What changed in the design since a commit, or against another folder, and what that breaks."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from extractor.analysis.build import Builder
from extractor.analysis.options import ReadOptions
from extractor.checks.diff.compare import compare
from extractor.checks.diff.report import Difference
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.commands.modelling import Analysis, selected_workspace
from extractor.commands.unread import NOT_CHECKED_OUT, unread_errors, unread_files
from extractor.commands.wiring import files_of
from extractor.languages import LANGUAGES
from extractor.languages.stack import with_deep_stack
from extractor.model.errors import SystemModelError, did_you_mean
from extractor.model.secrets import Secret
from extractor.model.tree import Gap
from extractor.model.wildcards import wildcard_matcher
from extractor.project.config import config_file
from extractor.project.earlier import open_earlier
from extractor.project.git.checkout import place_in_repository
from extractor.project.layout import Workspace
from extractor.project.users import with_users


class Review(NamedTuple):
    difference: Difference
    folder: str
    """Where the workspace is in its repository."""
    errors: list[str]
    """Of the files that can no longer be read."""
    now: Analysis


def diff(
    path: Path,
    against: str,
    options: ReadOptions,
    users: Sequence[str] = (),
    tell: Callable[[str], None] = lambda text: None,
) -> Review:
    """`users` are sources of plugins from elsewhere, which count as the same on both sides."""
    host = selected_workspace(path, options, submodules=True)
    config = host.config
    with ExitStack() as stack:
        others: list[Workspace] = []
        if users:
            from extractor.commands.worlds import open_users_of  # It takes long to load.

            others = stack.enter_context(open_users_of(host, users, options, tell))
        earlier = stack.enter_context(open_earlier(against, host, path))
        today, before = with_users(host, others), with_users(earlier.workspace, others)
        builder, state = Builder(options), "with users" * bool(others)
        now = Analysis(today, builder.build(today, state))
        old = Analysis(before, builder.build(before, f"{state} earlier"))
        # Two different parts, as in `diff v2 --against v1`, are compared with each other alone.
        apart = before.selection not in (".", today.selection)
        unread = [gap for gap in unread_files(now) if gap.reason != NOT_CHECKED_OUT]
        unread += [gap for gap in unread_files(now) if gap.path in earlier.absent_edits]
        sides = Sides(
            _side(old, before.unread_projects, apart, config.public),
            _side(now, unread, apart, config.public),
        )
        _check_public(host, sides)
        selects = (lambda _: True) if apart else today.selects
        difference = compare(sides, against=against, selects=selects, accept=config.accept)
    failing = {file.path for file in difference.not_compared if file.fails}
    errors = unread_errors(host, (gap for gap in unread if gap.path in failing))
    return Review(difference, place_in_repository(host.root), errors, now)


def _check_public(workspace: Workspace, sides: Sides) -> None:
    """With a typo there, nothing would ever be breaking."""
    names = {*sides.before.graph.modules_by_name, *sides.now.graph.modules_by_name}
    for pattern in workspace.config.public or ():
        if not any(map(wildcard_matcher(pattern), names)):
            hint = did_you_mean(pattern, names) or " Give the name by which a module is imported."
            file = config_file(workspace.home)
            raise SystemModelError(f"{file}: `public` has `{pattern}`, which is no module.{hint}")


def _side(
    analysis: Analysis, unread: Sequence[Gap], apart: bool, public: Sequence[str] | None
) -> Side:
    workspace = analysis.workspace
    if apart:
        analysis = Analysis(workspace, analysis.selected)
        unread = [gap for gap in unread if workspace.selects(gap.path)]
    text, secrets = partial(_text, workspace), partial(_secrets, workspace)
    return Side(
        analysis.graph, text, files_of(analysis), workspace.left_out, unread, secrets, public
    )


def _secrets(workspace: Workspace, path: str) -> list[Secret]:
    language = next(LANGUAGES[file.language] for file in workspace.files if file.path == path)
    found: list[Secret] = []
    with_deep_stack(partial(language.read, secrets=found), workspace.place_of(path).read_bytes())
    return found


def _text(workspace: Workspace, path: str) -> bytes:
    try:
        return workspace.place_of(path).read_bytes()
    except OSError:
        return b""
