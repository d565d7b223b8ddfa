"""Guards on the host's version, and `try: import`, are decided for each side."""

import pytest

OLD = '__version__ = "1.0"\nVERSION = (1, 0)\ndef warm(): ...\ndef fire(a): ...'
NEW = '__version__ = "2.0"\nVERSION = (2, 0)\ndef heat(): ...\ndef fire(a, b): ...'
HEAD = """\
import kiln, pkg_resources
from distutils.version import LooseVersion
from importlib import metadata
from kiln import VERSION as KILN
from packaging.version import Version, parse
IS_NEW = kiln.VERSION >= (2,)
def has_version(number):
    return kiln.VERSION[0] >= number
"""
IS_NEW = [
    "kiln.VERSION >= (2, 0)",
    "KILN[0] > 1",
    "IS_NEW",
    "has_version(2)",
    "kiln.__version__.startswith('2')",
    "tuple(map(int, kiln.__version__.split('.'))) >= (2,)",
    "parse(kiln.__version__) >= Version('2.0.0')",
    "Version(metadata.version('Kiln')).major == 2",
    "LooseVersion(kiln.__version__) > '1.10'",
    "pkg_resources.get_distribution('kiln').parsed_version >= parse('2.0rc1')",
]
SHAPES = [
    "if {test}:\n kiln.{new}\nelse:\n kiln.{old}",
    "def go():\n if {test}:\n  kiln.{new}\n else:\n  kiln.{old}",
    "def go():\n if {test}:\n  return kiln.{new}\n kiln.{old}",
    "def go():\n return kiln.{new} if {test} else kiln.{old}",
    "def go():\n new = {test}\n not new and kiln.{old}",
]


@pytest.mark.parametrize("test", IS_NEW)
def test_only_the_branch_of_each_version_counts(judge, test):
    def verdict(test, old, new):
        shapes = (shape.format(test=test, old=old, new=new) for shape in SHAPES)
        plugin = {f"glaze/m{n}.py": HEAD + shape for n, shape in enumerate(shapes)}
        user = judge(OLD, NEW, {"glaze/__init__.py": "from . import m0, m1, m2, m3, m4", **plugin})
        return user["verdict"], len({site["path"] for site in user["sites"]})

    assert verdict(test, "warm(kiln.fire(1))", "heat(kiln.fire(1, 2))") == ("fine", 0)
    assert verdict(f"not ({test})", "warm()", "heat()") == ("broken", len(SHAPES))


def test_a_guard_that_cannot_be_decided_leaves_a_doubt(judge):
    plugin = "import kiln, tools\ndef go():\n if tools.fits(kiln.VERSION):\n  return\n kiln.warm()"
    assert judge(OLD, NEW, plugin)["verdict"] == "may-break"


def test_a_version_of_the_plugins_own_decides_nothing(judge):
    plugin = "import kiln\nVERSION = 1\ndef go():\n if VERSION == 2:\n  kiln.warm()"
    assert judge(OLD, NEW, plugin)["verdict"] == "broken"


@pytest.mark.parametrize(
    ("handler", "verdict"),
    [
        ("from kiln import heat as warm", "fine"),
        ("warm = None", "fine"),
        ("from kiln import glow as warm", "broken"),
        ("raise RuntimeError('install kiln')", "broken"),
    ],
)
def test_an_import_that_may_fail_is_judged_by_what_happens_then(judge, handler, verdict):
    plugin = f"try:\n from kiln import warm\nexcept ImportError:\n {handler}"
    assert judge(OLD, NEW, plugin)["verdict"] == verdict


@pytest.mark.parametrize(
    "body",
    [
        "if hasattr(kiln, 'warm'):\n  kiln.warm()",
        "if hasattr(kiln, 'heat'):\n  kiln.heat()\n else:\n  kiln.warm()",
        "if not hasattr(kiln, 'heat'):\n  kiln.warm()",
        "if hasattr(kiln, 'heat'):\n  return kiln.heat()\n kiln.warm()",
        "kiln.heat() if hasattr(kiln, 'heat') else kiln.warm()",
        "if HAS_HEAT:\n  heat()\n else:\n  kiln.warm()",
        "try:\n  kiln.heat()\n except AttributeError:\n  kiln.warm()",
        "try:\n  from kiln import heat\n except ImportError:\n  from kiln import warm as heat",
        "try:\n  kiln.warm()\n except AttributeError:\n  kiln.heat()",
    ],
)
def test_code_that_asks_first_is_fine(judge, body):
    head = "try:\n from kiln import heat\n HAS_HEAT = True\nexcept ImportError:\n HAS_HEAT = False"
    assert judge(OLD, NEW, f"import kiln\n{head}\ndef go():\n {body}")["verdict"] == "fine"


@pytest.mark.parametrize(
    "body",
    [
        "if hasattr(kiln, 'glow'):\n  kiln.glow()\n else:\n  kiln.warm()",
        "try:\n  kiln.glow()\n except AttributeError:\n  kiln.warm()",
        "try:\n  from other import warm\n except ImportError:\n  from kiln import warm",
    ],
)
def test_a_fallback_that_runs_has_to_work(judge, body):
    assert judge(OLD, NEW, f"import kiln\ndef go():\n {body}")["verdict"] == "broken"


@pytest.mark.parametrize("around", ["{}", "def go():\n {}"])
@pytest.mark.parametrize(
    ("test", "verdict"),
    [
        ("kiln.version_info[0] < 3", "broken"),
        ("loom.__version__ > '2' or kiln.version_info[0] < 3", "may-break"),
        ("loom.__version__ < '2' and kiln.version_info[0] < 3", "may-break"),
        ("hasattr(kiln, 'version_info') and kiln.version_info[0] < 3", "fine"),
    ],
)
def test_a_guard_on_the_version_has_to_work_itself(judge, around, test, verdict):
    plugin = "import kiln, loom\n" + around.format(f"if {test}: pass")
    assert judge("version_info = (1, 0)", "", plugin)["verdict"] == verdict


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("if hasattr(oven, '_heat'): oven._heat = 1\n else: oven.heat = 1", "fine"),
        ("try: oven.heat = 1\n except AttributeError: oven._heat = 1", "fine"),
        ("if hasattr(oven, 'glow'): oven.glow = 1\n else: oven.heat = 1", "broken"),
        ("if hasattr(oven, '_last'): oven._last = 1\n else: oven.heat = 1", "broken"),
    ],
)
def test_an_assignment_may_be_ready_for_a_read_only_member(judge, body, verdict):
    old = "class Kiln:\n def __init__(self): self.heat = 0"
    new = """
        class Kiln:
            def __init__(self): self._heat = 0
            def fire(self): self._last = 0
            @property
            def heat(self): return self._heat
        """
    plugin = f"import kiln\ndef go(oven: kiln.Kiln):\n {body}"
    assert judge(old, new, plugin)["verdict"] == verdict


def test_a_library_is_followed_for_a_base(upgrade, dist):
    plugin = "import kiln, loom.warp\nclass Own(loom.Frame, kiln.Kiln):\n def go(self):\n  {}"
    files = {
        **dist(
            "env", "kiln 1", {"kiln.py": "class Kiln:\n def warm(self): ...\n def cool(self): ..."}
        ),
        **dist("next", "kiln 2", {"kiln.py": "class Kiln: ..."}),
        **dist(
            "env",
            "loom 1",
            {
                "loom/__init__.py": "class Frame:\n def warm(self): ...",
                "loom/warp.py": "def wind(): ...",
            },
        ),
        **dist(
            "env",
            "glaze 1",
            {"glaze.py": plugin.format("self.warm(), loom.warp.wind()\n  self.cool()")},
            ["kiln"],
        ),
    }
    sites = upgrade(files, "--from", "env", "--to", "next").users["glaze"]["sites"]
    assert [(site["line"], site["level"]) for site in sites] == [(5, "broken")]


def test_an_object_is_followed_through_a_library(upgrade, dist):
    plugin = "import kiln, loom\ndef go(): loom.same(kiln.Kiln()).cool()"
    files = {
        **dist("env", "kiln 1", {"kiln.py": "class Kiln:\n def cool(self): ..."}),
        **dist("next", "kiln 2", {"kiln.py": "class Kiln: ..."}),
        **dist("env", "loom 1", {"loom.py": "def same(thing): return thing"}),
        **dist("env", "glaze 1", {"glaze.py": plugin}, ["kiln"]),
    }
    assert upgrade(files, "--from", "env", "--to", "next").verdicts == {"glaze": "broken"}
