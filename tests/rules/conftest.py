import pytest

from extractor.analysis.options import ReadOptions
from extractor.commands.cautions import folders_with_config
from extractor.commands.modelling import analyse
from extractor.commands.rules import rules_verdicts


@pytest.fixture
def verdicts_of(tree):
    """Add a config and files to the tree, and judge it, or the part at `path`."""

    def judge(config, files, path="."):
        root = tree({"system-model.toml": config, **files})
        analysis = analyse(root / path, ReadOptions(jobs=1))
        return rules_verdicts(analysis, folders_with_config(analysis.workspace))

    return judge


@pytest.fixture
def findings_of(verdicts_of):
    def findings(config, files, path="."):
        verdicts = verdicts_of(config, files, path)
        for verdict in verdicts:
            assert (verdict.status == "compliant") == all(not f.blocking for f in verdict.findings)
        return [finding for verdict in verdicts for finding in verdict.findings]

    return findings


@pytest.fixture
def places_of(findings_of):
    """Every finding as `path:line code`."""
    return lambda *arguments: [f"{f.path}:{f.line} {f.code}" for f in findings_of(*arguments)]
