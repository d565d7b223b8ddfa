"""Store the verdicts of `check`."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from extractor.commands.modelling import Analysis
from extractor.commands.stores import given_address, store_extra, workspace_address
from extractor.model.verdicts import Verdict
from extractor.project.git.command import GitError, git, head_commit
from extractor.render.terminal import plural


def record(
    analysis: Analysis, verdicts: Sequence[Verdict], store: str | None, run_id: str | None
) -> str:
    """Store the verdicts in one transaction, and return a line that says so."""
    workspace = analysis.workspace
    with store_extra():
        from extractor.store.database import open_database
        from extractor.store.identity import judgements
        from extractor.store.writing import Occasion, write

        address = given_address(store) or workspace_address(workspace.home, workspace.config)
        judged = judgements(
            verdicts,
            analysis.model,
            project=workspace.name,
            selection=workspace.selection,
            config=workspace.config,
        )
        commit = head_commit(workspace.home)
        dirty = commit is not None and _differs_from_commit(workspace.home)
        occasion = Occasion(datetime.now(UTC).replace(microsecond=0), commit, dirty, run_id or None)
        with open_database(address) as database:
            new = write(database, judged, occasion)
    return f"Recorded {plural(len(verdicts), 'evaluation')} ({new} new) in {address}"


def _differs_from_commit(root: Path) -> bool:
    try:
        return bool(git(root, "status", "--porcelain", "--untracked-files=no", "--", "."))
    except GitError:
        return True
