"""Tables and handlers on pages, and in show, diff, rules and wiring."""

import gzip
import json
import re
from base64 import b64decode

import pytest

MODELS = """
    from sqlmodel import Field, Relationship, SQLModel
    class User(SQLModel, table=True):
        id: int = Field(primary_key=True)
    class Team(SQLModel, table=True):
        id: int = Field(primary_key=True)
    class Item(SQLModel, table=True):
        id: int = Field(primary_key=True)
        owner: "User" = Relationship()
"""
WEB = """
    from fastapi import Depends, FastAPI
    from app.models import Item
    app = FastAPI()
    def admin(): ...
    def store(): return Item()
    @app.post("/admin/items/{id}", dependencies=[Depends(admin)])
    def create(): store()
    @app.get("/admin/report")
    def report(): ...
"""
APP = {"app/__init__.py": "", "app/models.py": MODELS, "app/web.py": WEB}
MIGRATION = "from django.db import migrations\nclass Migration(migrations.Migration): ..."


def test_pages(tree, run):
    root = tree({**APP, "app/migrations/0001_first.py": MIGRATION})
    assert run("generate", root).code == 0
    pages = {page.name: page.read_text() for page in root.rglob("*.md")}
    assert 't_Item }o--|| t_User : "owner"' in pages["data-model.md"]
    assert (
        "`POST /admin/items/{id}` — behind `admin` — [`app.web.create`]"
        in pages["routes-and-handlers.md"]
    )
    assert "migrations/`" in pages["index.md"]
    tree({"app/migrations/0002_second.py": MIGRATION})
    assert run("check", root, "--only", "drift").code == 0
    tree(
        {
            "app/web.py": WEB.replace(
                "app = FastAPI()", "app = FastAPI(dependencies=[Depends(print)])"
            )
        }
    )
    result = run("check", root, "--only", "drift")
    assert result.code == 1
    assert "GET /admin/report" in result.out


def test_an_extension_point_names_its_registry(tree, run):
    source = """
        class Transport:
            def send(self): raise NotImplementedError
        class Mail(Transport): ...
        class Sms(Transport): ...
        KINDS = {"mail": "app.Mail", "sms": Sms}
    """
    root = tree({"app/__init__.py": source})
    run("generate", root)
    assert "Registered in:\n  `app.KINDS`" in next(root.rglob("index.md")).read_text()


@pytest.mark.parametrize("name", ["POST /admin/items/{id}", "post /items/{id}", "/admin/items/7"])
def test_show_follows_a_request(tree, run, name):
    profile = json.loads(run("show", name, tree(APP), "--format", "json").out)
    assert profile["handler"]["guards"] == ["app.web.admin"]
    assert [step["name"] for step in profile["calls"]][:2] == ["app.web.create", "app.web.store"]
    assert [each["table"] for each in profile["tables"]] == ["item"]


def test_show_offers_the_nearest_route(tree, run):
    result = run("show", "GET /admin/reprot", tree(APP))
    assert result.code == 2
    assert "Did you mean `GET /admin/report`?" in result.err


def test_diff(tree, run):
    now = {
        **APP,
        "app/models.py": MODELS.replace('"User"', '"Team"').replace(
            "User(SQLModel, table=True)", "User(SQLModel)"
        ),
        "app/web.py": WEB.replace(", dependencies=[Depends(admin)]", "").replace("/report", "/new"),
    }
    for side, files in ("old", APP), ("new", now):
        root = tree({f"{side}/{name}": text for name, text in files.items()})
    compare = ("diff", root / "new", "--against", root / "old")
    changes = json.loads(run(*compare, "--format", "json").out)["changes"]
    assert {(c["kind"], c["name"], c["breaking"]) for c in changes} >= {
        ("guard", "POST /admin/items/{id}", True),
        ("handler", "GET /admin/report", True),
        ("handler", "GET /admin/new", False),
        ("table", "app.models.User", True),
        ("relation", "app.models.Item", True),
    }
    assert run(*compare).out.startswith("Removes a guard from 1 handler: POST /admin/items/{id}")


def test_rules_select_handlers_and_tables(tree, run):
    config = """
        [[rules]]
        name = "guarded"
        applies-to = "handler"
        select = { kind = "route", key = "/admin/*" }
        require = { guard = "admin" }
        reason = "Staff only."
        [[rules]]
        name = "apart"
        select = { table = "*" }
        forbid = { relation = "User" }
        reason = "Users move out."
    """
    result = run("check", tree({**APP, "system-model.toml": config}), "--only", "rules")
    assert result.code == 1
    assert "the route GET /admin/report has no guard admin" in result.out
    assert "app.models.Item has a relation to app.models.User" in result.out
    assert "POST" not in result.out


def test_wiring_finds_a_relation_that_leads_nowhere(tree, run):
    root = tree({**APP, "system-model.toml": "wiring = true"})
    assert run("check", root, "--only", "wiring").code == 0
    tree({"app/models.py": MODELS.replace('"User"', '"Usr"')})
    result = run("check", root, "--only", "wiring")
    assert result.code == 1
    assert "app.models.Item.owner leads to Usr" in result.out


@pytest.mark.parametrize(
    ("field", "told"),
    [
        ('Field(foreign_key="team.id", le=9)', "by: int to team (was by: int to user) [breaking]"),
        ('Field(foreign_key="user.id", le=5)', "le=5"),
    ],
    ids=["foreign-key", "constraint"],
)
def test_diff_sees_what_only_a_field_call_says(tree, run, field, told):
    for side, value in ("old", 'Field(foreign_key="user.id", le=9)'), ("new", field):
        root = tree({f"{side}/m.py": f"{MODELS}        by: int = {value}\n"})
    assert told in run("diff", root / "new", "--against", root / "old").out


LOCKED = WEB.replace("=[Depends(admin)]", "=[Depends(admin)] if LOCK else [*more()]")
RULE = """
    [[rules]]
    name = "guarded"
    applies-to = "handler"
    select = { kind = "route", method = "POST" }
    require = { guard = GUARDS }
    reason = "Staff only."
"""


def test_the_state_of_a_guard_shows_everywhere(tree, run):
    for side, web in ("old", WEB), ("new", LOCKED):
        root = tree({f"{side}/{name}": text for name, text in {**APP, "app/web.py": web}.items()})
    old, new = root / "old", root / "new"
    assert (
        "app.web.admin (conditional)\n  ${more()} (unknown)"
        in run("show", "POST /items/{id}", new).out
    )
    told = run("diff", new, "--against", old).out
    assert told.startswith("Removes a guard from 1 handler")
    assert "guard is now conditional: app.web.admin" in told
    assert "guard is now certain: app.web.admin" in run("diff", old, "--against", new).out
    run("html", new, "--output", root / "explorer.html")
    packed = re.search(r'"text/plain">([^<]*)', (root / "explorer.html").read_text())[1]
    assert b"app.web.admin (conditional)" in gzip.decompress(b64decode(packed))
    run("generate", new)
    page = next(new.rglob("routes-and-handlers.md")).read_text()
    assert "behind `admin` (conditional), `${more()}` (unknown)" in page
    tree({"new/app/web.py": WEB})
    assert "guard is now certain: admin" in run("check", new, "--only", "drift").out


@pytest.mark.parametrize(
    ("dependency", "asked", "code"),
    [
        ("[Depends(admin)] if LOCK else []", '"admin"', 1),
        ("[Depends(admin if LOCK else store)]", '"admin"', 1),
        ("[Depends(admin if LOCK else store)]", '"store"', 1),
        ("[Depends(admin if LOCK else store)]", '{ any = ["admin", "store"] }', 0),
        ("[Depends(admin), *more()]", '"admin"', 0),
    ],
)
def test_a_rule_holds_only_for_a_certain_guard(tree, run, dependency, asked, code):
    web = WEB.replace("[Depends(admin)]", dependency)
    root = tree({**APP, "app/web.py": web, "system-model.toml": RULE.replace("GUARDS", asked)})
    result = run("check", root, "--only", "rules")
    assert (result.code, "not sure to run" in result.out) == (code, bool(code))


def test_diff_compares_the_guards_of_each_method(tree, run):
    source = """
        from django.urls import path
        from django.utils.decorators import method_decorator
        from django.views import View
        def staff(view): ...
        class Ledger(View):
            @method_decorator(staff)
            def post(self, request): ...
            def get(self, request): ...
        urlpatterns = [path("ledger/", Ledger.as_view())]
    """
    root = tree(
        {"old/urls.py": source, "new/urls.py": source.replace("@method_decorator(staff)", "")}
    )
    told = run("diff", root / "new", "--against", root / "old").out
    assert told.startswith("Removes a guard from 1 handler: POST /ledger/")
