"""What nothing reaches."""

from extractor.checks.unused import unused
from extractor.commands.modelling import Analysis
from extractor.graph.doubts import unread_files
from extractor.languages import LANGUAGES
from extractor.project.other_files import words_outside
from extractor.render.unused import UnusedReport


def unused_report(analysis: Analysis) -> UnusedReport:
    """Users anywhere in the workspace count, whatever PATH selects."""
    model, workspace = analysis.model, analysis.workspace
    judged = [name for name, language in LANGUAGES.items() if language.records_every_mention]
    unread = set(unread_files(model))
    modelled = {file.path for file in model.files if file.language in judged} - unread
    found = unused(analysis.graph, words_outside(workspace, modelled), judged)
    return UnusedReport(
        unused=tuple(each for each in found if workspace.selects(each.path)),
        languages_not_judged=tuple(
            sorted({f.language for f in analysis.selected.files} - {*judged})
        ),
    )
