"""Each shipped pattern, with source that it matches and a near miss that it must not."""

import pytest

from extractor.project.patterns import KNOWN_PATTERNS, read_patterns

IMPORTS = """\
import abc, ast, click, dataclasses, enum, pydantic, typing, unittest
from django import forms
from django.apps import AppConfig
from django.db import migrations, models
from django.views import generic
from pydantic_settings import BaseSettings
"""
PROJECT = """\
[project]
name = "app"
scripts = { app = "cli:main" }
entry-points = { "app.plugins" = { csv = "app:Csv" } }
"""
RUNS = "\n    def run(self): pass"

CASES = {
    "exception-ancestor": ("class Refused(KeyError): pass", "class ParseError: pass"),
    "enum-declaration": ("class A(enum.Flag): X = 1", "class ColourEnum: RED = 1"),
    "django-choices": ("class A(models.TextChoices): X = 'x'", "class A(models.TextField): pass"),
    "record-declaration": (
        "@dataclasses.dataclass\nclass A: x: int",
        "@dataclasses.dataclass\nclass A(Exception): x: int",
    ),
    "typed-dict": ("class A(typing.TypedDict): x: int", "class A(dict): x: int"),
    "validation-model": ("class A(pydantic.BaseModel): x: int", "class A(pydantic.AnyUrl): pass"),
    "protocol-declaration": ("class A(typing.Protocol): pass", "class HttpProtocol: pass"),
    "abstract-methods": (
        "class A(abc.ABC):\n    @abc.abstractmethod" + RUNS,
        "class AbstractJob:" + RUNS,
    ),
    "mixin-name": ("class LogMixin: pass", "class MixinLoader: pass"),
    "mixed-in-module": (
        {"lib/a.rb": "module Loud; end\nclass A\n  include Loud\nend"},
        {"lib/a.rb": "module Loud\n  class A; end\nend"},
    ),
    "metaclass-ancestor": ("class A(abc.ABCMeta): pass", "class Meta(metaclass=type): pass"),
    "entry-point-class": ("class Csv: pass", "class Tsv: pass"),
    "plugin-name": ("class CsvPlugin: pass", "class PluginManager: pass"),
    "pytest-hooks": (
        "class A:\n    def pytest_configure(self): pass",
        "class A:\n    def run_pytest_now(self): pass",
    ),
    "command-framework": ("class A(click.Command): pass", "class A(click.Option): pass"),
    "command-shape": ("class PayCommand:" + RUNS, "class PayCommand: text = ''"),
    "visitor-ancestor": ("class A(ast.NodeTransformer): pass", "class A(ast.Name): pass"),
    "visit-methods": (
        "class A:\n    def visit_x(self): pass\n    def visitY(self): pass",
        "class A:\n    def visit_x(self): pass\n    def visitors(self): pass",
    ),
    "orm-ancestor": ("import peewee\nclass A(peewee.Model): pass", "class A(models.Manager): pass"),
    "table-name": (
        "class A(models.Model): pass",
        "class A(models.Model):\n class Meta: abstract = True",
    ),
    "django-migration": ("class A(migrations.Migration): pass", "class Migration: pass"),
    "alembic-migration": ("revision = 'b'\ndown_revision = 'a'", "revision = 'b'"),
    "form-ancestor": ("class A(forms.ModelForm): pass", "class NormalForm(forms.Widget): pass"),
    "view-ancestor": ("class A(generic.ListView): pass", "class A(typing.KeysView): pass"),
    "test-case-ancestor": ("class A(unittest.TestCase): pass", "class A(unittest.TestSuite): pass"),
    "get-method": (
        "class A:\n    def __get__(self, instance, owner): pass",
        "class A:\n    def __getattr__(self, name): pass",
    ),
    "settings-ancestor": ("class A(BaseSettings): pass", "class A(pydantic.BaseModel): pass"),
    "settings-name": ("class AppSettings: pass", "class ShopConfig(AppConfig): pass"),
    "entry-point-module": ({"cli.py": "def main(): pass"}, {"cli2.py": "def main(): pass"}),
    "main-module": ({"app/__main__.py": ""}, {"app/main.py": ""}),
    "settings-module": (
        {"settings.py": "DEBUG = True\nPORT = 1"},
        {"settings.py": "class Loader: pass\ndef load(): pass"},
    ),
}


def test_every_shipped_pattern_is_valid_and_has_a_case():
    assert list(read_patterns(KNOWN_PATTERNS)) == list(CASES)


@pytest.mark.parametrize("pattern_id", CASES)
@pytest.mark.parametrize("matches", [True, False], ids=["match", "near-miss"])
def test_shipped_pattern(model_of, pattern_id, matches):
    source = CASES[pattern_id][0 if matches else 1]
    files = source if isinstance(source, dict) else {"app.py": IMPORTS + source}
    model = model_of({"pyproject.toml": PROJECT, **files})
    assert not any(gap.kind == "unreadable" for gap in model.gaps)
    found = {
        record.pattern_id for each in (*model.cards, *model.modules) for record in each.evidence
    }
    assert (pattern_id in found) == matches


def test_an_error_is_an_error_whatever_else_it_looks_like(model_of):
    (card,) = model_of({"a.py": "class RetryMixin(Exception): pass"}).cards
    assert (card.role, card.role_basis) == ("error", "most-confident")


def test_a_command_that_is_an_entry_point_is_a_command(model_of):
    source = "class BaseCommand:" + RUNS + "\nclass Csv(BaseCommand): pass"
    model = model_of({"pyproject.toml": PROJECT, "app.py": source})
    assert [card.role for card in model.cards] == ["command", "command"]


def test_ruby_errors_and_records_get_the_same_roles(model_of):
    source = "Failed = Class.new(StandardError)\nPoint = Data.define(:x)"
    assert [card.role for card in model_of({"lib/a.rb": source}).cards] == ["error", "value object"]
