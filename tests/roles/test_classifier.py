import pytest

from extractor.checks.classifier import classify
from extractor.model.cards import Evidence


def evidence(*assertions):
    """Each assertion is "role/confidence". A pattern's id is its role."""
    pairs = [assertion.split("/") for assertion in assertions]
    return [Evidence(role, "a.py", "a.A", role, confidence, "") for role, confidence in pairs]


@pytest.mark.parametrize(
    ("assertions", "ancestry_known", "role", "basis"),
    [
        ([], True, None, "nothing-matched"),
        ([], False, None, "ancestry-unknown"),
        (["error/high"], True, "error", "unanimous"),
        (["mixin/low"], False, "mixin", "unanimous"),
        (["visitor/high", "visitor/medium"], True, "visitor", "unanimous"),
        (["mixin/medium", "error/high"], True, "error", "most-confident"),
        (["mixin/medium", "interface/low"], True, "mixin", "most-confident"),
        (["mixin/low", "plugin/low", "error/high"], True, "error", "most-confident"),
        (["mixin/medium", "plugin/medium"], True, None, "contested"),
        (["mixin/high", "mixin/high", "plugin/high"], True, None, "contested"),
        (["plain/low"], True, "plain", "fallback"),
        (["plain/low"], False, None, "ancestry-unknown"),
        (["plain/low", "other/low"], True, None, "contested"),
    ],
)
def test_the_first_rule_that_applies_decides(assertions, ancestry_known, role, basis):
    for ordered in (assertions, assertions[::-1]):
        assert classify(evidence(*ordered), ancestry_known, {"plain", "other"}) == (role, basis)
