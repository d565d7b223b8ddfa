"""The source languages. Nothing outside this package knows one from another."""

from typing import Any

from extractor.languages.base import Language
from extractor.languages.python import Python
from extractor.languages.ruby import Ruby

LANGUAGES: dict[str, Language[Any]] = {language.name: language for language in (Python(), Ruby())}
