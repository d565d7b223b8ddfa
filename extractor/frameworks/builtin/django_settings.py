"""What `django.conf.settings` holds, as far as the workspace's settings modules tell."""

from typing import NamedTuple

from extractor.frameworks import Code, Guard
from extractor.frameworks.guards import listed
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    Member,
    Name,
    Value,
    last_word,
)

_PERMISSIONS = "DEFAULT_PERMISSION_CLASSES"


class ViewDefaults(NamedTuple):
    """What the settings put before each view."""

    middleware: list[Guard]
    """The one that stands for `login_required`."""
    permissions: Value


def view_defaults(code: Code, near: str) -> ViewDefaults:
    def read(each: Value) -> list[Guard]:
        name = code.text(each)
        return [Guard(name)] if name.endswith(".LoginRequiredMiddleware") else []

    middleware = listed(code, setting(code, "MIDDLEWARE", near), read)
    entries = code.entries(setting(code, "REST_FRAMEWORK", near))
    is_told = "**" not in entries and (entries or is_project(code, near))
    return ViewDefaults(
        [each for each in middleware if each.state != "unknown"],
        entries.get(_PERMISSIONS, None if is_told else Dynamic(_PERMISSIONS)),
    )


def setting(code: Code, name: str, near: str) -> Value:
    """None if no module sets it. Those in the unit of the file `near` count before others."""
    found = [(m, v) for m, v in code.variables(name) if setting_named(code, v.value) != name]
    found = [(m, v) for m, v in found if m.name != "django.conf.global_settings"] or found
    found = [(m, v) for m, v in found if m.unit == code.modules[near].unit] or found
    found = [(m, v) for m, v in found if "settings" in m.path] or found
    values = tuple(Name(f"{module.name}.{name}", None, module.path) for module, _ in found)
    return Either(values) if len(values) > 1 else next(iter(values), None)


def is_project(code: Code, near: str) -> bool:
    """Whether the settings are in the workspace, so that one which they lack has its default."""
    return any(setting(code, name, near) for name in ("INSTALLED_APPS", "ROOT_URLCONF"))


def setting_named(code: Code, value: Value) -> str | None:
    """`DEBUG` for `settings.DEBUG` and for `getattr(settings, "DEBUG", ...)`."""
    if isinstance(value, Call) and value.word == "getattr":
        value = Member(value.argument(0), code.text(value.argument(1)))
    is_setting = isinstance(value, (Name, Member)) and code.name(value).startswith(
        "django.conf.settings."
    )
    return last_word(value) if is_setting else None


def text_with_settings(code: Code, value: Value, near: str) -> str:
    def known(part: Value) -> Value:
        name = setting_named(code, code.follow(part))
        return setting(code, name, near) if name else None

    return code.text(value, known)
