"""A team's own frameworks. The examples are those of the manual."""

import re
import sys
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs/frameworks.md").read_text()
EXAMPLE = re.search(r"```python\n(# my_frameworks.py.*?)```", MANUAL, re.DOTALL)[1]
CONFIG = re.search(r"```toml\n(\[\[handlers.*?)```", MANUAL, re.DOTALL)[1]
SHOP = """
    import huey, peewee
    queue = huey.RedisHuey()
    @queue.task(name="mail")
    def send(): ...
    class Base(peewee.Model): ...
    class User(Base):
        name = peewee.CharField()
    class Cart(Base):
        user = peewee.ForeignKeyField(User)
"""
NAMED = {"shop.py": SHOP, "system-model.toml": 'frameworks = ["mine"]'}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(source):
        info = tmp_path / "site/mine-1.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
        (info / "entry_points.txt").write_text(
            "[system_model.frameworks]\nmine = my_frameworks:FRAMEWORK"
        )
        (info.parent / "my_frameworks.py").write_text(source)
        monkeypatch.syspath_prepend(info.parent)
        sys.modules.pop("my_frameworks", None)

    yield write
    sys.modules.pop("my_frameworks", None)


def test_the_example_package(install, found):
    assert len(EXAMPLE.splitlines()) < 30
    install(EXAMPLE)
    assert found({"shop.py": SHOP}).handlers == {}
    assert "my_frameworks" not in sys.modules
    app = found(NAMED)
    assert app.targets == {"mail": "shop.send"}
    assert app.columns("User") == "name"
    assert app.relations("Cart") == {"user": "many-to-one shop.User"}


def test_an_upgrade_is_no_stale_page(install, tree, run):
    install(EXAMPLE)
    root = tree(NAMED)
    assert run("generate", root).code == 0
    assert run("check", root, "--only", "drift").code == 0
    install(EXAMPLE.replace('Handles("task", key', 'Handles("task", "new-" + key'))
    assert run("check", root, "--only", "drift").code == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "ModuleNotFoundError"),
        ("FRAMEWORK = 1", "is no Framework"),
        (EXAMPLE.replace("columns = []", "1 / 0"), "ZeroDivisionError"),
        (EXAMPLE.replace("columns = []", "yield 7"), "7 is no fact"),
        (EXAMPLE.replace('Handles("task"', 'Handles("chore"'), "chore"),
        (EXAMPLE.replace("Column(name)", "name"), "Column"),
        (None, "no installed package"),
    ],
    ids=["import", "type", "raises", "no-fact", "kind", "column", "absent"],
)
def test_a_failing_framework_is_named(install, tree, run, source, cause):
    if source:
        install(source)
    result = run("extract", tree(NAMED))
    assert result.code == 2
    assert "`mine`" in result.err
    assert cause in result.err


def test_the_example_config(found):
    app = found(
        {
            "system-model.toml": CONFIG,
            "shop/events.py": "class Bus: ...\nbus = Bus()",
            "shop/web.py": "def add_page(path, view): ...",
            "shop/export.py": "def exporter(name): ...",
            "shop/orm.py": "class Record: ...\nclass Field: ...\ndef link(to): ...",
            "shop/app.py": """
                from shop import events, export, orm, web
                @events.bus.on("order.paid")
                def thank(): ...
                def about(): ...
                def set_up():
                    web.add_page("/about", about)
                @export.exporter("csv")
                class Csv: ...
                class Customer(orm.Record): ...
                class Order(orm.Record):
                    table = "orders"
                    total = orm.Field()
                    customer = orm.link("Customer")
            """,
        }
    )
    assert app.targets == {"order.paid": "shop.app.thank", "GET /about": "shop.app.about"}
    [entry] = app.model.registrations
    assert (entry.registry, entry.key, entry.target) == ("exporters", "csv", "shop.app.Csv")
    assert (app.tables["Order"].name, app.columns("Order")) == ("orders", "total")
    assert app.relations("Order") == {"customer": "many-to-one shop.app.Customer"}


def test_a_position_in_quotes_is_refused(tree, run):
    config = CONFIG.replace("target = 1", 'target = "1"')
    result = run("extract", tree({"m.py": "", "system-model.toml": config}))
    assert result.code == 2
    assert "handlers[1].target" in result.err


def test_a_form_needs_a_decorator_or_a_call(tree, run):
    result = run("extract", tree({"m.py": "", "system-model.toml": '[[handlers]]\nkind = "task"'}))
    assert result.code == 2
    assert "system-model.toml" in result.err
    assert "either `decorator` or `call`" in result.err
