"""Past a stated limit there is a gap, and no more work."""

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.targets import MAX_CHANGES


def test_a_chain_of_classes_is_followed_so_far(model_of, monkeypatch):
    monkeypatch.setattr(ancestry, "MAX_DEPTH", 3)
    source = "class C0: pass\n" + "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(5))
    model = model_of({"a.py": source})
    assert [card.mro_complete for card in model.cards] == [True] * 3 + [False] * 3
    assert [gap.line for gap in model.gaps] == [4, 5, 6]
    assert "past the limit of 3 generations" in model.gaps[0].reason


def test_a_container_is_followed_through_so_many_changes(model_of):
    changes = "".join(f"d['k{n}'] = 1\n" for n in range(MAX_CHANGES + 5))
    model = model_of({"a.py": f"d = {{}}\n{changes}A = type('A', (), d)\n"})
    assert len(model.cards[0].attributes) == MAX_CHANGES
    assert [gap.kind for gap in model.gaps] == ["members"]


def test_types_that_double_with_each_line_are_forgotten(model_of):
    source = "class A:\n def go(self): ...\ndef f(a: A):\n" + " b = a = (a, a)\n" * 80 + " b.go()\n"
    assert [call.name for call in model_of({"a.py": source}).unresolved_calls] == ["go"]
