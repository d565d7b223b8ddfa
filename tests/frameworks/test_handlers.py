"""FastAPI, Flask, click, typer, Celery and pluggy."""

import pytest

FASTAPI = {
    "app/config.py": "class Settings:\n    PREFIX: str = '/api'\nsettings = Settings()",
    "app/deps.py": """
        from typing import Annotated
        from fastapi import APIRouter, Depends
        class User: ...
        def current_user(): ...
        def admin(): ...
        CurrentUser = Annotated[User, Depends(current_user)]
        class AdminRouter(APIRouter):
            def __init__(self, prefix):
                super().__init__(prefix=prefix, dependencies=[Depends(admin)])
    """,
    "app/items.py": """
        from fastapi import APIRouter
        from app.deps import AdminRouter, CurrentUser
        router = APIRouter(prefix="/items")
        staff = AdminRouter(prefix="/staff")
        forgotten = APIRouter()
        @router.post("/")
        def create(user: CurrentUser): ...
        @staff.api_route("/{id}", methods=["PUT", "PATCH"])
        def change(): ...
        @forgotten.get("/lost")
        def lost(): ...
        cache = {}
        @cache.get("/no")
        def no_route(): ...
    """,
    "app/main.py": """
        from fastapi import FastAPI
        from app.config import settings
        def create_app():
            from app import items
            app = FastAPI()
            for router in (items.router, items.staff):
                app.include_router(router, prefix=f"{settings.PREFIX}/v1")
            return app
        app = create_app()
        @app.get("/health")
        def health(): ...
    """,
}


def test_fastapi(found):
    app = found(FASTAPI)
    assert app.targets == {
        "POST /api/v1/items/": "app.items.create",
        "PUT,PATCH /api/v1/staff/{id}": "app.items.change",
        "GET /health": "app.main.health",
        "GET ${prefix}/lost": "app.items.lost",
    }
    assert app.guards("POST /api/v1/items/") == ["current_user"]
    assert app.guards("PUT,PATCH /api/v1/staff/{id}") == ["admin"]
    assert app.gaps == ["no application is seen to include this router"]


def test_an_edit_elsewhere_reaches_a_cached_route(found):
    found(FASTAPI)
    app = found({"app/config.py": FASTAPI["app/config.py"].replace("/api", "/rest")})
    assert "POST /rest/v1/items/" in app.handlers


def test_routers_in_a_circle(found):
    source = """
        from fastapi import APIRouter
        a = APIRouter(prefix="/a")
        b = APIRouter(prefix="/b")
        a.include_router(b)
        b.include_router(a)
        @b.get("/x")
        def x(): ...
    """
    app = found({"m.py": source})
    assert list(app.handlers) == ["GET /b/x"]
    assert app.gaps == ["this includes itself, and is followed only once"]


def test_flask(found):
    source = """
        from flask import Blueprint, Flask
        from flask.views import MethodView
        from auth import login_required, traced
        shop = Blueprint("shop", __name__, url_prefix="/ignored")
        carts = Blueprint("carts", __name__, url_prefix="/carts")
        @shop.before_request
        def check(): ...
        @traced
        @carts.route("/<int:id>", methods=["GET", "POST"])
        @login_required
        def cart(id): ...
        class Help(MethodView):
            def put(self): ...
        shop.register_blueprint(carts)
        def create_app():
            app = Flask(__name__)
            app.register_blueprint(shop, url_prefix="/shop/")
            app.add_url_rule("/help", view_func=Help.as_view("help"))
    """
    app = found({"m.py": source})
    assert app.targets == {"GET,POST /shop/carts/<int:id>": "m.cart", "PUT /help": "m.Help"}
    assert app.guards("GET,POST /shop/carts/<int:id>") == ["check", "login_required"]


def test_commands_tasks_and_hooks(found):
    source = '''
        import celery, click, pluggy, typer
        @click.group("shop")
        def main(): ...
        @main.group()
        def db(): ...
        @db.command(help="Apply all steps.")
        @click.option("--dry")
        def run_all(): ...
        @click.command()
        def serve():
            """Listen."""
        main.add_command(serve, "up")

        tool = typer.Typer()
        users = typer.Typer()
        tool.add_typer(users, name="users")
        @users.command()
        def add_one(): ...
        def drop(): ...
        users.command("rm")(drop)

        queue = celery.Celery()
        @queue.task(name="mail")
        def send(): ...
        @celery.shared_task
        def tidy(): ...

        implements = pluggy.HookimplMarker("shop")
        @implements(specname="priced")
        def discount(): ...
    '''
    app = found({"m.py": source})
    assert {label: (each.kind, each.summary) for label, each in app.handlers.items()} == {
        "shop": ("command", ""),
        "shop db": ("command", ""),
        "shop db run-all": ("command", "Apply all steps."),
        "shop up": ("command", "Listen."),
        "users add-one": ("command", ""),
        "users rm": ("command", ""),
        "mail": ("task", ""),
        "m.tidy": ("task", ""),
        "priced": ("hook", ""),
    }
    assert app.guards("shop db run-all") == []


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (
            "from fastapi import FastAPI\napp = FastAPI()\n"
            "def fill(to):\n @to.get('/x')\n def x(): ...",
            "GET ${prefix}/x",
        ),
        ("from fastapi import FastAPI\napp = FastAPI()\napp.mount('/x', other)", "/x/${...}"),
        ("from fastapi import FastAPI\napp = FastAPI(routes=made())", "/${...}"),
        ("from flask import Flask\napp = Flask('')\napp.register_blueprint(made())", "/${...}"),
        ("import click\ndef fill(cli):\n @cli.command()\n def x(): ...", "${cli} x"),
        ("import celery\ndef fill(app):\n @app.task\n def x(): ...", "m.x"),
        ("from django.urls import path\ndef lost():\n return [path('x', print)]", "/${prefix}x"),
    ],
)
def test_what_cannot_be_followed_is_a_handler_and_a_gap(found, source, label):
    app = found({"m.py": source})
    assert (list(app.handlers), len(app.gaps)) == ([label], 1)


@pytest.mark.parametrize(
    "change", ["app.dependency_overrides[key] = print", "app.router.dependencies.clear()"]
)
def test_a_dependency_that_the_code_replaces_is_conditional(found, change):
    source = f"""
        from fastapi import Depends, FastAPI
        def key(): ...
        app = FastAPI(dependencies=[Depends(key)])
        @app.get("/x")
        def x(): ...
        {change}
    """
    assert found({"m.py": source}).handlers["GET /x"].guard_states == {"m.key": "conditional"}


def test_a_script_that_only_starts_its_commands(found):
    source = """
        import click, typer
        @click.group()
        def cli(): ...
        def main(): cli()
        def weigh(): ...
        def start(): typer.run(weigh)
    """
    project = '[project]\nname = "m"\nscripts = { depot = "m:main", scale = "m:start" }'
    app = found({"m.py": source, "pyproject.toml": project})
    assert app.targets == {"depot": "m.cli", "scale": "m.weigh"}


def test_loops_over_one_list_are_told_apart(found):
    source = """
        from fastapi import FastAPI
        app, PARTS = FastAPI(), ["/a", "/b"]
        for first in PARTS:
            for second in PARTS:
                app.add_api_route(first + second, print)
    """
    assert list(found({"m.py": source}).handlers) == [f"GET /{x}/{y}" for x in "ab" for y in "ab"]


def test_an_application_that_is_handed_on_without_end(found):
    source = "import fastapi\ndef f0(app):\n @app.get('/')\n def x(): ...\n"
    source += "".join(f"def f{n + 1}(app):\n" + f" f{n}(app)\n" * 30 for n in range(6))
    app = found({"m.py": source + "f6(fastapi.FastAPI())"})
    assert app.handlers["GET /"].unknown_guards == ("${guards of app}",)


def test_a_cached_dependency_sees_that_an_annotation_gains_one(found):
    main = """
        from fastapi import Depends, FastAPI
        from kinds import User
        app = FastAPI()
        def staff(user: User): ...
        @app.get("/x")
        def x(given=Depends(staff)): ...
    """
    kinds = "from typing import Annotated\nfrom fastapi import Depends\ndef sign_in(): ...\nUser = "
    assert found({"m.py": main, "kinds.py": kinds + "str"}).guards("GET /x") == ["staff"]
    app = found({"kinds.py": kinds + "Annotated[str, Depends(sign_in)]"})
    assert app.guards("GET /x") == ["sign_in", "staff"]


def test_a_list_that_several_methods_build_from_itself_ends(model_of):
    source = """
        from flask import Flask
        app = Flask(__name__)
        def home(): ...
        class Api:
            def __init__(self):
                self.paths = ["/"]
                app.add_url_rule("/about", view_func=home)
            def add(self):
                self.paths.append("/more")
                app.add_url_rule("/added", view_func=home)
            def install(self):
                for path in self.paths:
                    app.add_url_rule(path, view_func=home)
        """
    assert {"/", "/more"} <= {each.key for each in model_of({"m.py": source}).handlers}
