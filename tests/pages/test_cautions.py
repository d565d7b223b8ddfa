"""Where pages depend on more than their unit's source, a warning says so."""

import pytest


def units(folder):
    return {
        f"{folder}/shop/pyproject.toml": '[project]\nname = "shop"\n',
        f"{folder}/shop/shop/errors.py": "class ShopError(Exception): ...\n",
        f"{folder}/loy/pyproject.toml": '[project]\nname = "loy"\ndependencies = ["shop"]\n',
        f"{folder}/loy/loy/a.py": "from shop.errors import ShopError\nclass Few(ShopError): ...\n",
        f"{folder}/till/pyproject.toml": '[project]\nname = "till"\n',
        f"{folder}/till/till/b.py": "class Till: ...\n",
    }


def test_a_units_own_config_is_not_dropped_in_silence(tree, run):
    root = tree({**units("plugins"), "plugins/loy/pyproject.toml": "[tool.system-model]\n"})
    for command in (["generate"], ["check", "--only", "drift"]):
        done = run(*command, root)
        [warning] = done.err.splitlines()
        assert done.code == 0
        assert warning.startswith("warning: plugins/loy has config of its own")
        assert warning.endswith(f"Move that config into {root / 'system-model.toml'}.")
    assert run("check", root / "plugins/shop").err == ""


def test_units_stay_together_once_their_root_has_pages(tree, run):
    root = tree(units("apps"))
    assert run("generate", root).err == ""
    assert [run("check", root / path).code for path in (".", "apps/loy", "apps/shop")] == [0, 0, 0]


@pytest.mark.parametrize(("command", "code"), [("check", 1), ("generate", 0)])
def test_an_unreadable_file_is_named_where_it_may_change_other_pages(
    generated, tree, run, command, code
):
    root = generated(units("plugins"))
    tree({"plugins/shop/shop/errors.py": "class ShopError(:\n"})
    done = run(command, root / "plugins/loy")
    assert done.code == code
    assert done.err.startswith("warning: plugins/shop/shop/errors.py could not be read, which may")
    assert "the pages of loy." in done.err
    unchanged = run(command, root / "plugins/till")
    assert (unchanged.code, unchanged.err) == (0, "")


@pytest.mark.parametrize("output", ["design/generated", "docs/model"])
def test_the_pages_of_a_root_called_plugins_are_no_plugin(tree, run, output):
    config = {"plugins/system-model.toml": f'output = "{output}"', "plugins/design/a.md": ""}
    root = tree({**units("plugins"), **config}) / "plugins"
    assert run("generate", root).out.count("written") == 4
    assert [run("check", root / path).code for path in (".", "loy")] == [0, 0]
