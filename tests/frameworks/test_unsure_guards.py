"""Guards that something elsewhere may take away, and changes that leave a gap."""

import pytest

FASTAPI = """
from fastapi import Depends, FastAPI
app = FastAPI()
def need(): ...
@app.get("/v")
def view(user=Depends(need)): ...
"""
FLASK = {
    "site_/__init__.py": "from flask import Flask\napp = Flask('site')\nfrom site_ import views\n",
    "site_/views.py": "from site_ import app\n@app.get('/v')\ndef view(): ...\n",
    "site_/hooks.py": "from site_ import app\n@app.before_request\ndef need(): ...\n",
}


@pytest.mark.parametrize(
    "change",
    [
        "app.dependency_overrides.setdefault(need, dict)",
        "app.dependency_overrides |= {need: dict}",
        "for each in (need,):\n    app.dependency_overrides[each] = dict",
    ],
)
def test_an_overridden_dependency_is_conditional(found, change):
    route = found({"main.py": FASTAPI + change}).handlers["GET /v"]
    assert route.guard_states == {"main.need": "conditional"}


@pytest.mark.parametrize(
    ("last", "state"),
    [
        ("from site_ import hooks", ""),
        ("", "conditional"),
        ("if app.debug:\n    from site_ import hooks", "conditional"),
        ("from site_ import hooks\napp.before_request_funcs.clear()", "conditional"),
    ],
)
def test_a_hook_runs_only_if_its_module_is_imported(found, last, state):
    files = FLASK | {"site_/__init__.py": FLASK["site_/__init__.py"] + last}
    assert found(files).handlers["GET /v"].guard_states == {"site_.hooks.need": state}


@pytest.mark.parametrize(("change", "state"), [("append(B)", ""), ("clear()", "conditional")])
def test_only_what_may_be_taken_from_a_class_is_conditional(found, change, state):
    source = f"""
        from django.urls import path
        from rest_framework.views import APIView
        from checks import A, B
        class Crates(APIView):
            permission_classes = [A]
            def get(self, request): ...
        Crates.permission_classes.{change}
        urlpatterns = [path("v", Crates.as_view())]
    """
    states = found({"urls.py": source}).handlers["GET /v"].guard_states
    assert states == {"checks.A": state, "${permission_classes}": "unknown"}


@pytest.mark.parametrize(
    ("before", "decorator", "after"),
    [
        ("CHECKS = [A]", "", "del CHECKS[0]"),
        (
            "CHECKS = [A]\ndef public(cls):\n    cls.permission_classes = []\n    return cls",
            "@public",
            "",
        ),
    ],
)
def test_a_guard_that_del_or_a_decorator_takes_away_is_not_certain(found, before, decorator, after):
    source = "from django.urls import path\nfrom rest_framework.views import APIView\n"
    source += f"from checks import A\n{before}\n{after}\n{decorator}\nclass Crates(APIView):\n"
    source += "    permission_classes = CHECKS\n    def get(self, request): ...\n"
    route = found({"urls.py": source + "urlpatterns = [path('v', Crates.as_view())]"}).handlers
    assert route["GET /v"].unknown_guards and "checks.A" not in route["GET /v"].guards


@pytest.mark.parametrize("head", ["", "def create():"])
def test_a_view_that_is_wrapped_after_it_was_added_is_not_guarded(found, head):
    lines = ["app = Flask('site')", "def view(): ...", "app.add_url_rule('/v', view_func=view)"]
    lines += ["view = need(view)", "app.add_url_rule('/w', view_func=view)"]
    source = "from flask import Flask\nfrom checks import need\n"
    routes = found({"main.py": source + ("\n    " if head else "\n").join([head, *lines])})
    assert (routes.guards("GET /v"), routes.guards("GET /w")) == ([], ["need"])


def test_a_decorator_above_an_alias_guards_nothing(found):
    source = "from celery import Celery\napp = Celery()\njob = app.task\n"
    source += "def above(f): ...\n@above\n@job\ndef send(): ...\n"
    assert found({"jobs.py": source}).handlers["jobs.send"].guard_states == {}


def test_an_alias_is_followed_into_another_file(found):
    files = {
        "main.py": f"import functools\n{FASTAPI}"
        "post = app.post\nprivate = functools.partial(post, dependencies=[Depends(need)])",
        "more.py": "from main import private\n@private('/w')\ndef write(): ...\n",
    }
    assert found(files).guards("POST /w") == ["need"]


@pytest.mark.parametrize(
    ("source", "gap"),
    [
        ("main.commands['up'] = up", "the commands of a group are changed by hand"),
        ("main.command()(click.option('--x')(up))", "the function of a command is not seen"),
    ],
)
def test_a_command_that_is_not_followed_leaves_a_gap(found, source, gap):
    head = "import click\n@click.group()\ndef main(): ...\ndef up(): ...\n"
    assert found({"cli.py": head + source}).gaps == [gap]


def test_a_column_whose_null_is_computed_leaves_a_gap(found):
    source = "import os\nfrom django.db import models\nclass Crate(models.Model):\n"
    source += "    tag = models.TextField(null=not os.environ.get('STRICT'))\n"
    assert found({"yard/models.py": source}).gaps == ["`null` of `Crate.tag` is not known"]
