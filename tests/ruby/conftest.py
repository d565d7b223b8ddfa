import pytest


@pytest.fixture
def ruby(model_of):
    """The model of one file of a gem's lib/, or of several given as {name: text}."""

    def model(source):
        files = {"shop.rb": source} if isinstance(source, str | bytes) else source
        return model_of({"shop.gemspec": "", **{f"lib/{n}": text for n, text in files.items()}})

    return model


@pytest.fixture
def cards(ruby):
    """Cards by name, from source that must give no gap."""

    def by_name(source):
        model = ruby(source)
        assert [gap for gap in model.gaps if gap.kind != "framework"] == []
        return {card.name: card for card in model.cards}

    return by_name


@pytest.fixture
def cards_and_gaps(ruby):
    """Cards by name, and each gap as (line, kind)."""

    def read(source):
        model = ruby(source)
        return {card.name: card for card in model.cards}, [(g.line, g.kind) for g in model.gaps]

    return read
