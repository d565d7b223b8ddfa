import json
import shutil
from pathlib import Path

import pytest

import extractor

SITE = "env/lib/python3.11/site-packages"
HOST = {
    "host/__init__.py": "from host.base import Plugin, Failed\nraise SystemExit('it was run')",
    "host/base.py": """
        import abc
        class Root(abc.ABC):
            @abc.abstractmethod
            def start(self, *, eager=False): ...
            @abc.abstractmethod
            def stop(self): ...
        class Plugin(Root):
            class Options: ...
            def stop(self): ...
        class Failed(OSError): ...
        class Unreached: ...
    """,
    "host-1.2.dist-info/METADATA": "Name: The_Host\nVersion: 1.2\n",
    "host-1.2.dist-info/RECORD": "host/__init__.py,,\nhost/base.py,,\n",
}
FAST = {
    "space/fast/__init__.py": "from space.fast._compiled import Engine",
    "space/fast/__init__.pyi": "class Engine(dict): ...",
    "fast-3.dist-info/METADATA": "Name: fast\nVersion: 3\n",
    "fast-3.dist-info/RECORD": "space/fast/__init__.py,,\n",
}
APP = {
    "app/system-model.toml": "",
    "app/shop.py": """
        import host
        from space.fast import Engine
        class Till(host.Plugin): ...
        class Jammed(host.Failed): ...
        class Motor(Engine): ...
        class Drawer(Till):
            class Options(Till.Options): ...
    """,
}


def installed(*libraries):
    return {f"{SITE}/{path}": text for each in libraries for path, text in each.items()}


@pytest.fixture
def pinned(tree, run):
    root = tree(APP | installed(HOST, FAST))
    done = run("pin", root / "app", "--from", root / "env")
    assert (done.code, done.err) == (0, "")
    return root


def assert_all_is_known(app):
    model = extractor.extract(app)
    cards = {card.name: card for card in model.cards}
    assert all(card.mro_complete for card in cards.values())
    assert cards["shop.Till"].mro[1:4] == ("host.base.Plugin", "host.base.Root", "abc.ABC")
    assert (cards["shop.Till"].to_implement, cards["shop.Jammed"].error) == (("start",), True)
    root = next(each for each in model.outside if each.name == "host.base.Root")
    assert (root.members, root.methods[0].signature) == (
        ("start", "stop"),
        "(self, *, eager=False)",
    )
    assert [(each.name, each.version, each.modules) for each in model.distributions] == [
        ("fast", "3", ("space.fast",)),
        ("the-host", "1.2", ("host",)),
    ]


def test_pins_serve_without_the_environment(pinned):
    shutil.rmtree(pinned / "env")
    assert_all_is_known(pinned / "app")
    assert "Unreached" not in (pinned / "app/design/outside.json").read_text()


@pytest.mark.parametrize("saved", [bytes, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")])
def test_format_1_opens(tree, saved):
    stored = saved(Path(__file__).with_name("format_1.json").read_bytes())
    assert_all_is_known(tree(APP | {"app/design/outside.json": stored}) / "app")


def test_coverage_says_what_is_unknown_and_how_to_pin_it(tree, run):
    done = run("coverage", tree(APP) / "app", "--fail-under", 100)
    assert done.code == 0
    assert "100.0% coverage, 0 gaps, but 5 of 5 cards with unknown ancestors" in done.out
    assert "not pinned: host.Plugin" in done.out
    assert "`system-model pin`" in done.out


def test_a_library_that_is_missing_keeps_its_entries(pinned, run):
    before = (pinned / "app/design/outside.json").read_bytes()
    for name in ("host", "host-1.2.dist-info"):
        shutil.rmtree(pinned / SITE / name)
    done = run("pin", pinned / "app", "--from", pinned / SITE)
    assert (
        done.err == "warning: kept the earlier entries of what this environment lacks: the-host\n"
    )
    assert (pinned / "app/design/outside.json").read_bytes() == before


def test_what_is_no_longer_reached_or_defined_goes(pinned, tree, run):
    tree({"app/shop.py": "import host\nclass Till(host.Plugin): ...", f"{SITE}/host/base.py": ""})
    done = run("pin", pinned / "app", "--from", pinned / "env")
    assert "not pinned" in done.err
    stored = json.loads((pinned / "app/design/outside.json").read_text())
    assert ([each["name"] for each in stored["distributions"]], stored.get("classes")) == (
        ["the-host"],
        None,
    )


def test_the_environment_is_the_active_one_or_the_projects_own(tree, run, monkeypatch):
    root = tree(APP | installed(HOST))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    assert "--from FOLDER" in run("pin", root / "app").err
    shutil.copytree(root / "env", root / "app/.venv")
    done = run("pin", root / "app")
    assert f"from {root / 'app/.venv'}" in done.out
    assert done.err == "warning: not pinned, since not installed there: space.fast.Engine\n"
    monkeypatch.setenv("VIRTUAL_ENV", str(root / "env"))
    assert f"from {root / 'env'}. No change." in run("pin", root / "app").out


def test_pydantic_is_still_recognised(tree, run):
    library = {
        "pydantic/__init__.py": "from pydantic.main import BaseModel",
        "pydantic/main.py": "class BaseModel: ...",
    }
    source = "from pydantic import BaseModel\nclass Item(BaseModel):\n    price: int"
    root = tree({"app/m.py": source, **installed(library)})
    run("pin", root / "app", "--from", root / "env")
    (card,) = extractor.extract(root / "app").cards
    assert (card.mro_complete, [field.name for field in card.fields]) == (True, ["price"])


@pytest.mark.parametrize(
    ("text", "said"),
    [("<<<<<<< HEAD", "Restore it from git"), ('{"format": 2}', "Upgrade system-model")],
)
def test_a_file_that_cannot_be_used_is_named_and_kept(tree, run, text, said):
    root = tree(APP | installed(HOST) | {"app/design/outside.json": text})
    for command in (["check"], ["pin", "--from", root / "env"]):
        done = run(*command, root / "app")
        assert (done.code, "outside.json" in done.err, said in done.err) == (2, True, True)
    assert (root / "app/design/outside.json").read_text() == text


def test_an_optional_import_of_what_is_pinned_works(tree, run):
    source = """
        try:
            from host import Plugin
        except ImportError:
            Plugin = object
        class Till(Plugin): ...
    """
    root = tree({"app/m.py": source, **installed(HOST)})
    assert len(extractor.extract(root / "app").gaps) == 1
    run("pin", root / "app", "--from", root / "env")
    model = extractor.extract(root / "app")
    assert (model.cards[0].bases, model.gaps) == (("host.base.Plugin",), ())


def test_a_member_that_a_pinned_class_may_supply_is_not_certainly_missing(tree, run):
    library = {"orm.py": "class Meta(type): ...\nclass Model(metaclass=Meta): ..."}
    library["proxy.py"] = "class Proxy:\n    def __getattr__(self, name): ..."
    source = (
        "import orm, proxy\nclass A(orm.Model): ...\nclass B(proxy.Proxy): ...\nA.objects\nB().x"
    )
    root = tree({"app/m.py": source, **installed(library)})
    run("pin", root / "app", "--from", root / "env")
    model = extractor.extract(root / "app")
    assert all(card.mro_complete for card in model.cards)
    assert not any(missing.certain for missing in model.missing_names)


def test_a_very_long_signature_is_kept_without_its_annotations(tree, run):
    library = {"web.py": f"class App:\n    def get(self, /, a: '{'x' * 500}', *, b=1, **c): ..."}
    root = tree({"app/m.py": "import web\nclass A(web.App): ...", **installed(library)})
    run("pin", root / "app", "--from", root / "env")
    (method,) = [m for each in extractor.extract(root / "app").outside for m in each.methods]
    assert method.signature == "(self, /, a, *, b=..., **c)"
    assert [each.name for each in method.parameters] == ["self", "a", "b", "c"]
