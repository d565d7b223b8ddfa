"""The frameworks that apply under a config: built in, described there, or installed."""

from collections.abc import Iterable
from importlib import import_module

from msgspec import Struct
from msgspec.structs import replace

from extractor.frameworks.builtin import django_types, pytest, sqlalchemy_types
from extractor.frameworks.code import Code
from extractor.frameworks.facts import Fact, Framework
from extractor.model.config import Config
from extractor.model.errors import SystemModelError, did_you_mean
from extractor.model.hints import Hint

ENTRY_POINT_GROUP = "system_model.frameworks"


class _Reader(Struct, frozen=True):
    """Its file is imported only once it has something to read."""

    module: str

    def __call__(self, code: Code) -> Iterable[Fact]:
        module = import_module(f"extractor.frameworks.builtin.{self.module}")
        facts: Iterable[Fact] = module.read(code)
        return facts


def _built_in(
    module: str, libraries: str, watched_calls: str = "", hints: tuple[Hint, ...] = ()
) -> Framework:
    name, read = module.partition("_")[0], _Reader(module)
    return Framework(name, read, tuple(libraries.split()), tuple(watched_calls.split()), hints)


BUILT_IN = (
    _built_in(
        "django_models",
        "django",
        "ForeignKey OneToOneField ManyToManyField CharField TextField IntegerField DecimalField"
        " BooleanField DateField DateTimeField UUIDField JSONField add_to_class()",
        django_types.HINTS,
    ),
    _built_in(
        "django_routes",
        "django",
        "include re_path path() url() urls get_urls urlpatterns DefaultRouter SimpleRouter"
        " register() ready as_view dispatch initial check_permissions get_permissions"
        " permission_classes super.get super.post super.put super.patch super.delete super.list"
        " super.create super.retrieve super.update super.partial_update super.destroy",
    ),
    _built_in("django_handlers", "django", "connect receiver"),
    _built_in(
        "sqlalchemy",
        "sqlalchemy sqlmodel flask_sqlalchemy advanced_alchemy",
        "declarative_base relationship mapped_column Column ForeignKey map_imperatively"
        " declared_attr directive",
        sqlalchemy_types.HINTS,
    ),
    _built_in("pydantic", "pydantic pydantic_settings sqlmodel"),
    _built_in(
        "fastapi",
        "fastapi",
        "FastAPI APIRouter include_router add_api_route add_route add_api_websocket_route"
        " add_websocket_route api_route mount app router @get @post @put @patch @delete @head"
        " @options @trace @websocket app.get() app.post() app.put() app.patch() app.delete()"
        " router.get() router.post() router.put() router.patch() router.delete()",
    ),
    _built_in(
        "flask",
        "flask quart",
        "Flask Quart Blueprint register_blueprint add_url_rule route before_request"
        " before_app_request blueprint bp dispatch_request",
    ),
    _built_in(
        "click",
        "click rich_click asyncclick typer flask",
        "add_command add_typer Typer typer.run() Group @command @group",
    ),
    _built_in("celery", "celery", "Celery task shared_task register_task"),
    _built_in("pluggy", "pluggy pytest"),
    _built_in("pytest", "pluggy pytest", "add_hookspecs", pytest.HINTS),
    _built_in("signals", "django blinker flask", "connect send send_robust asend asend_robust"),
    _built_in("registries", ""),
    _built_in("rails_models", "ruby"),
    _built_in("rails_routes", "ruby"),
)
_ONLY_FOR_HANDLERS = ("django_routes", "fastapi", "flask", "click", "celery")


def watched_calls(frameworks: Iterable[Framework], *, handlers: bool = True) -> list[str]:
    """Without `handlers`, not those by which only routes, commands and tasks are found."""
    wanted = (
        each
        for each in frameworks
        if handlers
        or not (isinstance(each.read, _Reader) and each.read.module in _ONLY_FOR_HANDLERS)
    )
    return sorted({word for each in wanted for word in each.watched_calls})


def frameworks_of(config: Config) -> list[Framework]:
    found = list(BUILT_IN)
    if config.handlers or config.registries or config.tables or config.relations:
        from extractor.frameworks.configured import configured

        found.append(configured(config))
    return found + [_installed(name) for name in config.frameworks]


def _installed(name: str) -> Framework:
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    if name not in points.names:
        raise SystemModelError(
            f"the config names the framework `{name}`, but no installed package has that entry"
            f" point in the group `{ENTRY_POINT_GROUP}`. Install it beside system-model."
            + did_you_mean(name, points.names)
        )
    try:
        framework = points[name].load()
    except (Exception, SystemExit) as error:
        raise failure(name, error) from error
    if not isinstance(framework, Framework):
        raise failure(name, TypeError(f"`{points[name].value}` is no Framework"))
    return replace(framework, name=name)


def failure(name: str, error: BaseException) -> SystemModelError:
    return SystemModelError(
        f"the framework `{name}` failed: {type(error).__name__}: {error}. Report that to its"
        " authors. If the config lists it under `frameworks`, you can take it out there."
    )
