import pytest

from extractor.analysis.outcomes import Observation, classify


@pytest.mark.parametrize(
    ("readable", "cards", "sites", "ancestries", "outcome", "basis"),
    [
        (False, 0, 0, 0, "unknown", "unreadable"),
        (False, 3, 1, 1, "unknown", "unreadable"),
        (True, 0, 1, 0, "partial", "site-without-card"),
        (True, 3, 1, 1, "partial", "site-without-card"),
        (True, 3, 0, 1, "partial", "base-not-named"),
        (True, 3, 0, 0, "modelled", "has-cards"),
        (True, 0, 0, 0, "no_classes", "nothing-declared"),
    ],
)
def test_the_first_rule_that_holds_wins(readable, cards, sites, ancestries, outcome, basis):
    assert classify(Observation(readable, cards, sites, ancestries)) == (outcome, basis)
