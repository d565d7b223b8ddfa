"""pytest finds hooks and fixtures by their names."""

from extractor.frameworks import Fixtures, Hooks, Type

HINTS = (
    Hooks("hookspec", "hookimpl", prefix="pytest_", module="_pytest.hookspec"),
    Fixtures("fixture", "test_", (("request", Type("_pytest.fixtures.SubRequest")),)),
)
