"""Run the templates: ours as they are, and users' in jinja2's sandbox."""

import re
import traceback
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from extractor.model.errors import SystemModelError, did_you_mean
from extractor.model.pages import marker
from extractor.render import markdown
from extractor.render.template_folder import TEMPLATES

BUILT_IN = (
    "card.md.j2",
    "data-model.md.j2",
    "extension.md.j2",
    "guide.md.j2",
    "handlers.md.j2",
    "index.md.j2",
    "package.md.j2",
    "parts.md.j2",
)
_MAX_PAGE = 8 * 2**20
# Front matter and the title only count as such at the very top, so the marker follows them.
_HEAD = re.compile(r"(---\n.*?\n---\n+)?(# [^\n]*\n+)?", re.DOTALL)
_SHOWS_PACKAGE = re.compile(r"builtin/index\.md\.j2|page\.package\b")
_PACKAGE_IN_INDEX = (
    '{% if page.package %}{% with page = page.package %}{% include "package.md.j2" %}'
    "{% endwith %}{% endif %}"
)


class UserTemplate(NamedTuple):
    path: str
    text: str


class _Undefined(jinja2.StrictUndefined):
    """Tells a misspelt field in the template's terms, not by the name of our class."""

    @property
    def _undefined_message(self) -> str:
        view = self._undefined_obj
        if self._undefined_hint or not type(view).__module__.startswith("extractor."):
            return super()._undefined_message
        fields = [name for name in dir(view) if not name.startswith("_")]
        name = str(self._undefined_name)
        hint = did_you_mean(name, fields) or f" Known: {', '.join(fields)}."
        return f"there is no field `{name}`.{hint}"


class Templates:
    def __init__(self, overrides: Mapping[str, UserTemplate]) -> None:
        self._overrides = overrides
        for name, template in overrides.items():
            if name not in BUILT_IN and not name.startswith("_"):
                raise SystemModelError(
                    f"{template.path}: no page uses a template of this name."
                    f"{did_you_mean(name, BUILT_IN)} Call it one of {', '.join(BUILT_IN)},"
                    " or begin its name with `_` if another template includes it."
                )
        built_in = [file.read_bytes() for file in sorted((TEMPLATES / "pages").iterdir())]
        self.digest = sha256(ascii((built_in, overrides)).encode()).digest()
        """Of all texts that it can run."""
        ours = jinja2.FileSystemLoader(TEMPLATES / "pages")
        loaders = [jinja2.FunctionLoader(self._load), ours, jinja2.PrefixLoader({"builtin": ours})]
        environment = ImmutableSandboxedEnvironment if overrides else jinja2.Environment
        self._environment = environment(
            loader=jinja2.ChoiceLoader(loaders),
            undefined=_Undefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        # Pages must come out the same each time.
        del self._environment.filters["random"], self._environment.globals["lipsum"]
        self._environment.filters.update(
            text=markdown.escape, code=markdown.code, prose=markdown.prose, cell=markdown.cell
        )

    def require_package_in_index(self) -> None:
        """An index without it would hide the unit's classes from reviews, and from `check`."""
        index = self._overrides.get("index.md.j2")
        included = [each.text for name, each in self._overrides.items() if name.startswith("_")]
        if index and not _SHOWS_PACKAGE.search("".join([index.text, *included])):
            raise SystemModelError(
                f"{index.path}: it leaves out the classes of a unit that is all in its index."
                f" Extend `builtin/index.md.j2`, or add: {_PACKAGE_IN_INDEX}"
            )

    def render(self, template: str, file_name: str, page: object) -> str:
        """The whole text of a page, with its marker."""
        try:
            text = self._run(template, page)
        except Exception as error:
            if not self._overrides:
                raise
            raise self._explained(error) from error
        head = _HEAD.match(text)
        end = head.end() if head else 0
        return f"{text[:end]}{marker(file_name)}\n\n{text[end:]}".rstrip() + "\n"

    def _run(self, template: str, page: object) -> str:
        compiled = self._environment.get_template(template)
        if not self._overrides:
            return compiled.render(page=page)
        pieces, size = [], 0
        for piece in compiled.generate(page=page):
            pieces.append(piece)
            if (size := size + len(piece)) > _MAX_PAGE:
                raise jinja2.TemplateError("the page passes the limit of 8 MiB")
        # As it will read back from the disk, or `check` could never pass.
        return re.sub(r"\r\n?", "\n", "".join(pieces)).lstrip("\ufeff").encode().decode()

    def _load(self, name: str) -> tuple[str, str, Callable[[], bool]] | None:
        found = self._overrides.get(name)
        return (found.text, found.path, lambda: True) if found else None

    def _explained(self, error: Any) -> SystemModelError:
        paths = [template.path for template in self._overrides.values()]
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in paths]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ", ".join(paths)
        cause = getattr(error, "message", None) or str(error) or type(error).__name__
        if isinstance(error, jinja2.TemplateNotFound):
            cause = f"there is no template `{error.name}`"
        elif isinstance(error, RecursionError):
            cause = "it includes itself; the built-in one is `builtin/NAME`"
        stop = "" if cause.endswith((".", "?")) else "."
        return SystemModelError(f"{place}: {cause}{stop} Mend or remove the template.")
