"""Layers, independence, protection, bans, cycles, private names and plugins."""

import pytest

from extractor.model.errors import SystemModelError

SHOP = {f"shop/{name}__init__.py": "" for name in ("", "web/", "billing/", "stock/", "domain/")}
LAYERS = """[[layers]]
name = "inward"
order = ["shop.web", ["shop.billing", "shop.stock"], "shop.domain"]
"""


def unit(name, source, points=""):
    project = f'[project]\nname = "{name}"\n[project.entry-points."shop.pay"]\n{points}'
    return {f"plugins/{name}/pyproject.toml": project, f"plugins/{name}/{name}/__init__.py": source}


def test_a_finding_names_the_code_and_a_shortest_chain(findings_of):
    files = {"shop/domain/a.py": "#\nimport shop.util", "shop/util.py": "import shop.web"}
    (found,) = findings_of(LAYERS, SHOP | files)
    assert found.message == (
        "inward: shop.domain may not import shop.web, which is in a higher layer, even indirectly."
    )
    assert found.detail.splitlines() == [
        "shop/domain/a.py:2: shop.domain.a imports shop.util",
        "shop/util.py:1: shop.util imports shop.web",
    ]
    assert findings_of(LAYERS + "indirect = false", {}) == []


def test_a_literal_importlib_import_counts(places_of):
    source = "import importlib\ndef f():\n    importlib.import_module('shop.stock')"
    found = places_of(LAYERS, SHOP | {"shop/billing/a.py": source})
    assert found == ["shop/billing/a.py:3 forbidden-import"]


def test_an_exception_fails_once_it_is_unused(places_of):
    config = LAYERS + 'exceptions = ["shop.domain.* -> shop.web"]'
    assert places_of(config, SHOP | {"shop/domain/a.py": "import shop.web"}) == []
    assert places_of(config, {"shop/domain/a.py": ""}) == ["system-model.toml:4 unused-exception"]


def test_exhaustive_layers_place_every_sibling(places_of):
    config = LAYERS + "exhaustive = true\n"
    assert places_of(config, SHOP | {"shop/new.py": ""}) == ["shop/new.py:1 unlayered"]
    assert places_of(config + 'unlayered = ["shop.new"]', {}) == []


@pytest.mark.parametrize(
    ("imported", "files"),
    [
        ("shop._speedups", {}),
        ("shop.fast", {"shop/fast.pyi": ""}),
        ("gen.models", {"gen/__init__.py": "", "gen/models.py": "import shop.web"}),
        ("native", {"native.cpython-312-x86_64-linux-gnu.so": ""}),
    ],
)
def test_a_module_whose_imports_are_unknown_leaves_it_undecided(findings_of, imported, files):
    config = 'exclude = ["gen/"]\n' + LAYERS
    (found,) = findings_of(config, SHOP | files | {"shop/domain/a.py": f"import {imported}"})
    assert (found.code, imported in found.message) == ("undecided", True)
    assert findings_of(config + f'exceptions = ["{imported} -> **"]', {}) == []


def test_an_excluded_module_still_has_its_group(places_of):
    config = """exclude = ["gen/"]
        groups = [{name = "app", modules = ["shop"]}, {name = "gen", modules = ["shop.gen"]}]"""
    files = {"shop/gen/__init__.py": "", "shop/a.py": "import shop.gen"}
    assert places_of(config, SHOP | files) == ["shop/a.py:1 forbidden-dependency"]


@pytest.mark.parametrize("key", ["modules", "units"])
def test_independent_plugins_may_import_themselves(findings_of, key):
    config = f'[[independent]]\nname = "apart"\n{key} = ["pay_*"]'
    files = unit("pay_a", "import pay_a.b") | unit("pay_b", "") | {"plugins/pay_a/pay_a/b.py": ""}
    assert findings_of(config, files) == []
    (found,) = findings_of(config, unit("pay_b", "import pay_a.b"))
    assert found.message == "apart: pay_b may not import pay_a."


def test_a_reexport_of_a_protected_class_is_free_to_use(places_of):
    config = '[[protected]]\nname = "p"\nmodules = ["shop._impl"]\nusers = ["shop"]'
    files = {
        "shop/__init__.py": "from shop._impl import Cart",
        "shop/_impl.py": "class Cart: ...",
        "good.py": "from shop import Cart\nclass Big(Cart): ...",
        "bad.py": "from shop._impl import Cart",
    }
    assert places_of(config, files) == ["bad.py:1 forbidden-import"]


def test_in_ruby_naming_a_class_counts(places_of):
    config = '[[layers]]\nname = "l"\norder = ["Shop::Web", "Shop::Domain"]'
    files = {
        "lib/shop/web/view.rb": "module Shop; module Web; class View; end; end; end",
        "lib/shop/domain/order.rb": "class Shop::Domain::Order\n  def f = Shop::Web::View.new\nend",
    }
    assert places_of(config, files) == ["lib/shop/domain/order.rb:2 forbidden-import"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (LAYERS + 'exceptions = ["shop.a"]', "importer -> imported"),
        ('[[independent]]\nname = "i"', "either `modules` or `units`"),
        (LAYERS + LAYERS, "already taken"),
    ],
)
def test_a_misshapen_rule_is_refused(findings_of, config, cause):
    with pytest.raises(SystemModelError, match=cause):
        findings_of(config, SHOP)


@pytest.mark.parametrize(
    "rule",
    [
        '[[layers]]\nname = "x"\norder = ["shop.web", ["PATTERN"]]',
        '[[forbidden]]\nname = "x"\nmodules = ["shop"]\nmust-not-use = ["PATTERN"]',
        '[[plugins]]\ngroup = "PATTERN"',
        'no-package-cycles = { exceptions = ["shop -> PATTERN"] }',
    ],
)
@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("**." * 6, "more than 5"), ("{a,*a*b}" * 3, "more than 5"), ("{a,b}" * 40, "over 10,000")],
)
def test_a_pattern_that_would_take_very_long_is_refused(findings_of, rule, pattern, cause):
    with pytest.raises(SystemModelError, match=rf"system-model\.toml.*{cause}"):
        findings_of(rule.replace("PATTERN", pattern), SHOP)


def test_the_stars_of_alternatives_do_not_add_up(findings_of):
    layers = LAYERS.replace("shop.web", "shop.{w*,we*,web*,*b,*eb,*web}")
    assert findings_of(layers, SHOP) == []


def test_a_rule_that_names_nothing_fails(findings_of):
    (found,) = findings_of(LAYERS.replace("stock", "stok"), SHOP)
    assert "`shop.stok` matches no module" in found.message


def test_a_cycle_names_the_few_imports_that_break_it(findings_of):
    files = {
        "shop/__init__.py": "import shop.web",
        **{f"shop/web/{name}.py": "import shop.stock, shop.billing" for name in "ab"},
        **{f"shop/{name}/a.py": "import shop.domain" for name in ("stock", "billing")},
        "shop/domain/a.py": "import shop.domain.b",
        "shop/domain/b.py": "import shop.domain.a",
    }
    assert findings_of("no-package-cycles = true", SHOP | files) == []
    (found,) = findings_of("no-package-cycles = true", {"shop/domain/c.py": "import shop.web"})
    assert (found.code, found.path) == ("package-cycle", "shop/domain/c.py")


IMPL = "class Cart:\n def total(self): ...\ndef make(): ...\ndef raw(): ..."
CORE = unit(
    "core",
    """from core._impl import Cart, make
class Base:
    _limit = 1
    def _hook(self): ...
def _helper(): ...
""",
) | {"plugins/core/core/_impl.py": IMPL}


@pytest.mark.parametrize(
    ("source", "private"),
    [
        ("from core._impl import Cart\nCart()", "core._impl"),
        ("from core import _helper\n_helper()", "core._helper"),
        ("import core\ncore._helper()", "core._helper"),
        ("import core\ncore._impl.raw()", "core._impl.raw"),
        ("import core\ndef f(b: core.Base): b._hook()", "core.Base._hook"),
        ("import core\ndef f(b: core.Base): return b._limit", "core.Base._limit"),
        ("from core import Cart, make\nCart().total(); make()", None),
        ("import core\nclass A(core.Base):\n def f(self): self._hook(); self._limit", None),
    ],
)
def test_private_names_stay_in_their_unit(findings_of, source, private):
    found = findings_of("no-reach-through = true", CORE | unit("extra", source))
    expected = [f"{private}, which is private to core."] if private else []
    assert [finding.message.split(" ", 3)[3] for finding in found] == expected


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("import core\nclass Pay(core.Base): ...", None),
        ("class Pay: ...", "does not descend from core.Base"),
        ("def Pay(): ...", "is no class"),
        ("", "does not exist"),
        ("import vendor\nclass Pay(vendor.Thing): ...", "undecided"),
        ("import core, card\nclass Pay(core.Base): ...", "cash may not import card"),
    ],
)
def test_plugins_have_the_base_and_stay_apart(findings_of, source, problem):
    files = unit("core", "class Base: ...\nclass Own(Base): ...", 'own = "core:Own"')
    files |= unit("card", "import core\nclass Pay(core.Base): ...", 'card = "card:Pay"')
    files |= unit("cash", source, 'cash = "cash:Pay"')
    found = findings_of('[[plugins]]\ngroup = "shop.pay"\nbase = "core.Base"', files)
    assert [problem in finding.message for finding in found] == [True] * bool(problem)


def test_a_plugin_that_is_made_at_run_time_can_go_unchecked(places_of):
    config = '[[plugins]]\ngroup = "shop.pay"\nbase = "core.Base"\nunchecked = ["cash"]'
    files = unit("core", "class Base: ...") | unit("cash", "Pay = pick()", 'cash = "cash:Pay"')
    assert places_of(config, files) == []
    mended = unit("cash", "import core\nclass Pay(core.Base): ...", 'cash = "cash:Pay"')
    assert places_of(config, mended) == ["system-model.toml:4 unused-exception"]
