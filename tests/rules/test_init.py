"""`init` writes rules that pass at once, and that catch the next mistake."""

import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "from shop._version import number",
    "shop/web.py": "import shop, shop.billing",
    "shop/billing.py": "import shop.domain",
    "shop/stock.py": "import shop.domain",
    "shop/domain.py": "import shop",
}
CONTRACTS = """\
[importlinter]
root_package = shop
[importlinter:contract:inward]
name = Inward
type = layers
layers =
    shop.web
    shop.billing | shop.stock
    shop.domain
ignore_imports = shop.gone -> shop.web
[importlinter:contract:own]
name = Our own
type = custom
"""
TACH = """\
[[modules]]
path = "shop.web"
depends_on = ["shop.billing"]
[[modules]]
paths = ["shop.billing", "shop.stock"]
depends_on = []
[[modules]]
path = "shop.domain"
depends_on = []
utility = true
[[interfaces]]
expose = ["x"]
"""


@pytest.fixture
def rules_code(run):
    return lambda root: run("check", root, "--only", "rules").code


def test_the_layers_of_the_code_become_a_rule(tree, run, rules_code):
    root = tree(SHOP)
    done = run("init", root)
    assert (done.code, rules_code(root)) == (0, 0)
    assert "system-model check --format github" in done.out
    assert "wiring = true" in (root / "system-model.toml").read_text()
    assert rules_code(tree({"shop/domain.py": "import shop.web"})) == 1


def test_wiring_that_fails_today_is_left_off(tree, run):
    root = tree({**SHOP, "shop/stock.py": "from shop.domain import gone"})
    assert "Wiring is left off. Its findings today: 1." in run("init", root).out
    assert "wiring = false" in (root / "system-model.toml").read_text()
    run("generate", root)
    assert run("check", root).code == 0


def test_plugins_that_are_independent_must_stay_so(tree, run, rules_code):
    files = {"plugins/core/core.py": "class Base: ..."}
    files |= {f"plugins/pay_{name}/pay_{name}.py": "import core" for name in "abc"}
    root = tree(files)
    assert (run("init", root).code, rules_code(root)) == (0, 0)
    assert rules_code(tree({"plugins/pay_d/pay_d.py": "import pay_a"})) == 1


@pytest.mark.parametrize(
    ("name", "text", "missed"),
    [
        (".importlinter", CONTRACTS, "`Our own`"),
        ("setup.cfg", CONTRACTS.replace("\n", "\r\n").encode("utf-8-sig"), "`Our own`"),
        ("tach.toml", TACH, "`interfaces`"),
    ],
)
def test_another_linters_config_is_converted(tree, run, rules_code, name, text, missed):
    root = tree({**SHOP, name: text})
    assert f"Not converted from {name}: {missed}" in run("init", root).out
    assert rules_code(root) == 0
    assert rules_code(tree({"shop/stock.py": "import shop.billing"})) == 1


def test_a_contract_that_is_broken_today_is_kept_with_a_baseline(tree, run, rules_code):
    root = tree({**SHOP, ".importlinter": CONTRACTS, "shop/domain.py": "import shop.stock"})
    assert "accepted in design/baseline.jsonl" in run("init", root).out
    assert rules_code(root) == 0


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("system-model.toml", "# mine\n", "there is a config already"),
        ("tach.toml", "[[modules]]\nx = 1\n", "`path` is missing"),
    ],
)
def test_nothing_is_written_on_an_error(tree, run, name, text, cause):
    root = tree({**SHOP, name: text})
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    done = run("init", root)
    assert (done.code, cause in done.err) == (2, True)
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before
