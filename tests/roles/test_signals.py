"""For each signal: the classes for which it holds, and after `?` those for which it is unknown."""

import tomllib

import pytest

from extractor.checks.facts import Facts
from extractor.checks.signals import SignalTests
from extractor.graph.graph import Graph
from extractor.model.signals import Signals
from extractor.project.validation import validated

TREE = {
    "plugins/core/core/__init__.py": "from core.jobs import Job",
    "plugins/core/core/jobs.py": '''
        """Jobs."""
        import abc, dataclasses
        class Job(abc.ABC):
            """Something to do."""
            retries = 3
            @abc.abstractmethod
            def run(self): pass
            def stop(self): pass
        class _Secret(Exception): pass
        @dataclasses.dataclass(frozen=True)
        class Point:
            x: int
            y: int
        ''',
    "plugins/mail/mail.py": """
        import vendor.tasks
        from core import Job
        from core.jobs import _Secret
        class Send(Job):
            def run(self): pass
        class Resend(Send): pass
        class Leak(_Secret): pass
        class Foreign(vendor.tasks.Task): pass
        def main(): pass
        """,
}


def answers(model, artifacts, written):
    signals = validated(tomllib.loads(f"s = {{ {written} }}")["s"], Signals, "signals")
    test = SignalTests(Facts(Graph(model))).test(signals)
    found = {getattr(each, "short_name", each.name): test(each) for each in artifacts}
    unknown = sorted(name for name in found if found[name] is None)
    known = sorted(name for name in found if found[name])
    return " ".join([*known, *(["?", *unknown] if unknown else [])])


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("name = '*end'", "Resend Send"),
        ("name = ['core.Job', 'mail.L*']", "Job Leak"),
        ("name = 'core*'", ""),
        ("module = 'core'", "Job Point _Secret"),
        ("module = 'cor'", ""),
        ("path = 'jobs.py', visibility = 'public'", "Job Point"),
        ("path = 'plugins/*/mail.py', name = 'S*'", "Send"),
        ("unit = 'core', language = 'python', kind = 'class'", "Job _Secret"),
        ("kind = 'enum'", "? Foreign"),
        ("value = true", "Point"),
        ("error = true", "Leak _Secret ? Foreign"),
        ("error = false, unit = 'mail'", "Resend Send ? Foreign"),
        ("documented = true", "Job"),
        ("flag = 'frozen'", "Point"),
        ("flag = 'abstract'", "Job ? Foreign"),
        ("decorator = 'dataclasses.dataclass'", "Point"),
        ("metaclass = 'ABCMeta', unit = 'mail'", "Resend Send ? Foreign"),
        ("base = 'core.Job'", "Send"),
        ("ancestor = 'core.jobs.Job'", "Resend Send ? Foreign"),
        ("ancestor = 'vendor.tasks.Task'", "Foreign"),
        ("is-a = 'Job'", "Job Resend Send ? Foreign"),
        ("base = { visibility = 'private', same-unit = false }", "Leak"),
        ("base = { same-unit = true }", "Resend"),
        ("method = 'run'", "Job Send"),
        ("method = { all = ['run', 'stop'] }", "Job"),
        ("method = { any = ['run'], inherited = true }, is-a = 'Job'", "Job Resend Send ? Foreign"),
        ("method = { max = 0 }, unit = 'core'", "Point _Secret"),
        ("field = { min = 2, max = 2 }", "Point ? Foreign"),
        ("attribute = 'retries'", "Job"),
        ("attribute = { any = ['retries'], inherited = true }, name = '*end'", "Resend Send"),
        ("subclass = { min = 1 }", "Job Send _Secret"),
        ("not = { error = true }, unit = 'mail'", "Resend Send ? Foreign"),
        ("any = [{ error = true }, { name = 'F*' }]", "Foreign Leak _Secret"),
        ("all = [{ error = true }, { name = 'L*' }]", "Leak"),
    ],
)
def test_signals_of_cards(model_of, written, expected):
    model = model_of(TREE)
    assert answers(model, model.cards, written) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("name = 'jobs'", "core.jobs"),
        ("module = 'core'", "core core.jobs"),
        ("documented = true", "core.jobs"),
        ("function = 'main'", "mail"),
        ("attribute = 'Point'", "core.jobs"),
        ("imports = 'vendor'", "mail"),
        ("imports = { all = ['abc', 'dataclasses'] }", "core.jobs"),
    ],
)
def test_signals_of_modules(model_of, written, expected):
    model = model_of(TREE)
    assert answers(model, model.modules, written) == expected
