"""What changed in the design since a commit, or against another folder."""

from pathlib import Path

from extractor.analysis.options import ReadOptions
from extractor.checks.diff.compare import compare
from extractor.checks.diff.report import Difference
from extractor.checks.diff.sides import Side
from extractor.commands.modelling import Analysis, analyse, model_of
from extractor.languages import LANGUAGES
from extractor.project.earlier import open_earlier


def diff(path: Path, against: str, options: ReadOptions) -> Difference:
    today = analyse(path, options, submodules=True)
    with open_earlier(against, today.workspace, path) as earlier:
        other = Analysis(earlier.workspace, model_of(earlier.workspace, options))
    # Two different parts, as in `diff v2 --against v1`, are compared with each other alone.
    apart = other.workspace.selection not in (".", today.workspace.selection)
    return compare(
        Side(other.selected if apart else other.model, other.workspace.left_out),
        Side(
            today.selected if apart else today.model,
            {**today.workspace.left_out, **earlier.hidden_today},
        ),
        against=against,
        selects=(lambda _: True) if apart else today.workspace.selects,
        catch_keywords={name: language.catch_keyword for name, language in LANGUAGES.items()},
    )
