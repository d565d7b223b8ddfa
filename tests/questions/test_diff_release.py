"""`diff` as a release tool: the declared API, accepted changes, versions and the changelog."""

import json

import pytest

BEFORE = """
import warnings
class Cart:
    def add(self, item): ...
    def total(self): ...
def old(): warnings.warn("Use Cart", DeprecationWarning)
def pay(amount): ...
def tip(): ...
def wrap(paper, ribbon): ...
"""
NOW = """
import warnings
class Cart:
    def add(self, item): ...
    size = 0
def pay(amount, *, currency): ...
def tip(): warnings.warn("Use pay", DeprecationWarning)
LIMIT = 3
"""
F = "def f(a): ..."


@pytest.fixture
def diff(tree, run):
    def compare(before, now, *options, config="", versions=("1.4.0", "1.4.0"), more=None):
        for side, source, version in ("old", before, versions[0]), ("new", now, versions[1]):
            project = '[project]\nname = "shop"\n' + (f'version = "{version}"' if version else "")
            files = {
                "shop/pyproject.toml": project,
                "shop/shop/__init__.py": source,
                "system-model.toml": config,
            }
            root = tree({f"{side}/{path}": text for path, text in (files | (more or {})).items()})
        return run("diff", root / "new", "--against", root / "old", *options)

    return compare


def accept(*names):
    return "".join(f'[[accept]]\nname = "{name}"\nreason = "Announced."\n' for name in names)


@pytest.mark.parametrize(
    ("now", "bump"),
    [
        (F, "none"),
        ("def f(a): return 1", "patch"),
        (F + "\nclass _Private: ...", "patch"),
        ("def f(a, b=0): ...", "minor"),
        (F + "\ndef g(): ...", "minor"),
        ("import warnings\n@warnings.deprecated('No')\n" + F, "minor"),
        ("def f(): ...", "major"),
    ],
)
def test_each_unit_gets_the_step_that_its_changes_need(diff, now, bump):
    assert json.loads(diff(F, now, "--format", "json").out)["bumps"] == {"shop": bump}


@pytest.mark.parametrize(
    ("now", "versions", "code"),
    [
        ("", ("1.4.0", "1.5.0"), 1),
        ("", ("1.4.0", "2.0"), 0),
        ("", ("1.4.0", "2.0.0rc1"), 0),
        ("", ("2.0.0.dev0", "2.0.0.dev0"), 0),
        ("", ("2.1.0.dev0", "2.1.0"), 1),
        ("", ("0.4.2", "0.5.0"), 0),
        ("", ("0.4.2", "0.4.3"), 1),
        ("", ("2.0.0", "1.0.0"), 1),
        (F + "\nX = 1", ("1.4.0", "1.4.1"), 1),
        (F + "\nX = 1", ("1.9.3", "1.10.0"), 0),
        ("def f(a): return 1", ("1.4.0", "1.4.0"), 1),
        ("def f(a): return 1", ("1.4.0", "1.4.1"), 0),
        (F, ("1.4.0", "1.4.0"), 0),
        ("", (None, None), 2),
    ],
)
def test_the_version_has_to_move_far_enough(diff, now, versions, code):
    result = diff(F, now, "--fail-on", "version", versions=versions)
    assert result.code == code
    assert ("shop: its version cannot be read" in result.err) == (code == 2)


def test_the_first_screen_leads_with_surprises_and_folds_additions(diff):
    assert diff(BEFORE, NOW).out.splitlines()[:-1] == [
        "shop.pay: function changed: pay(amount, *, currency) (was pay(amount)) [breaking]",
        "    A call without currency fails with TypeError.",
        "shop.wrap: removed [breaking]",
        "shop.Cart: method removed: total(self) [breaking]",
        "shop.old: removed [breaking, was deprecated]",
        "shop.tip: now deprecated: Use pay",
        "2 additions: `--verbose` lists them",
        "",
        "shop needs a major version: it is still 1.4.0.",
    ]
    assert "shop.LIMIT: added (constant)" in diff(BEFORE, NOW, "--verbose").out


def test_the_changes_of_one_cause_are_told_together(diff, tree):
    tree({"old/shop/shop/legacy.py": "".join(f"def f{number}(): ...\n" for number in range(9))})
    lines = diff("", "").out.splitlines()
    assert lines[:2] == ["shop.legacy is gone: 9 changes [breaking]", "    shop.legacy.f0: removed"]
    assert lines[5] == "    and 5 more"
    assert diff("", "", config=accept("shop.legacy")).code == 0


def test_a_changelog_has_the_api_under_four_headings(diff):
    out = diff(
        BEFORE, NOW + "class _Own: ...", "--format", "changelog", versions=("1.4", "2.0")
    ).out
    assert [line for line in out.splitlines() if line] == [
        "## `shop` `2.0`",
        "### Removed",
        "- `shop.wrap`. It was not deprecated.",
        "- `shop.Cart.total`. It was not deprecated.",
        "- `shop.old`. It was deprecated.",
        "### Changed",
        "- `shop.pay`: `pay` gains `currency`."
        " **Breaking.** A call without `currency` fails with TypeError.",
        "### Deprecated",
        "- `shop.tip`: now deprecated: `Use pay`.",
        "### Added",
        "- `shop.LIMIT`.",
        "- `shop.Cart.size`.",
    ]


@pytest.mark.parametrize("on", ["breaking", "version"])
def test_an_accepted_change_is_listed_but_fails_nothing(diff, on):
    names = ["shop.Cart.total", "shop.old", "shop.pay", "shop.wrap"]
    options = {"versions": ("1.4.0", "1.5.0")}
    assert diff(BEFORE, NOW, "--fail-on", on, config=accept(*names[1:]), **options).code == 1
    result = diff(BEFORE, NOW, "--fail-on", on, config=accept(*names, "shop.nothing"), **options)
    assert result.code == 0
    assert "method removed: total(self) [breaking, accepted: Announced.]" in result.out
    assert "shop.nothing is under `accept` in the config, but matches nothing." in result.out


def test_a_distribution_that_is_known_to_break_can_be_accepted(diff):
    more = {
        "pay/pyproject.toml": '[project]\nname = "shop-pay"',
        "pay/pay.py": "from shop import f",
    }
    assert diff(F, "", "--fail-on", "broken", more=more).code == 1
    options = {"config": accept("Shop_Pay"), "more": more}
    assert diff(F, "", "--fail-on", "broken", **options).code == 0
    assert diff(F, "", "--fail-on", "breaking", **options).code == 1


def test_public_narrows_the_api_to_what_some_modules_export(diff, tree):
    core = "class _Base:\n  def {0}(self): ...\nclass Cart(_Base): ...\n"
    core += "class Pool:\n  def {0}(self): ..."
    tree({"old/shop/shop/core.py": core.format("add"), "new/shop/shop/core.py": core.format("put")})
    top = "from shop.core import Cart, Pool\n__all__ = ['Cart']"

    def breaking(config):
        changes = json.loads(diff(top, top, "--format", "json", config=config).out)["changes"]
        return sorted(change["public_name"] for change in changes if change["breaking"])

    assert breaking("") == ["shop.Cart", "shop.core.Pool"]
    assert breaking('public = ["shop"]') == ["shop.Cart"]
    typo = diff(top, top, config='public = ["shop.kore"]')
    assert (
        typo.code,
        "`shop.kore`, which is no module. Did you mean `shop.core`?" in typo.err,
    ) == (2, True)
