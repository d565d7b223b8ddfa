"""Which files of hosts and users are modelled."""

import pytest

SIDES = "--from", "env", "--to", "next"
WARN = "warnings.warn('No.', DeprecationWarning)"


def test_a_relative_import_leads_through_a_namespace_package(judge):
    old, new = {"pots/kiln.py": "def warm(): ..."}, {"pots/kiln.py": ""}
    assert judge(old, new, {"pots/glaze.py": "from .kiln import warm"})["verdict"] == "broken"


_WARNING_OVEN = f"import warnings\nclass Oven:\n def __init__(self): {WARN}"


@pytest.mark.parametrize(
    ("oven", "hot", "verdict"),
    [
        ("class Oven: ...", "", "fine"),
        ("class Stove: ...", "", "broken"),
        (_WARNING_OVEN, "", "deprecated"),
        ("from .hot import Stove as Oven", "class Stove: ...", "fine"),
        ("from .hot import *", _WARNING_OVEN, "deprecated"),
    ],
)
def test_what_only_a_string_names_is_followed_to_its_definition(judge, oven, hot, verdict):
    old = {"kiln/__init__.py": "", "kiln/oven.py": "class Oven: ..."}
    new = {"kiln/__init__.py": "", "kiln/oven.py": oven, "kiln/hot.py": hot}
    assert judge(old, new, "import kiln\nBACKEND = 'kiln.oven.Oven'")["verdict"] == verdict


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("oven", ["kiln.import_string('kiln.oven.Oven')()", "kiln.new_oven()"])
@pytest.mark.parametrize(
    ("fire", "use", "verdict"),
    [
        ("def fire(self, heat=0): ...", "fire()", "fine"),
        ("def burn(self): ...", "fire()", "broken"),
        ("def burn(self): ...", "fire", "broken"),
        ("def fire(self, heat): ...", "fire()", "broken"),
        (f"def fire(self): {WARN}", "fire()", "deprecated"),
    ],
)
def test_a_class_that_the_host_loads_late_is_judged_with_its_bases(judge, oven, fire, use, verdict):
    def host(method):
        loaders = """
            from importlib import import_module
            def import_string(path):
                module, name = path.rsplit(".", 1)
                return getattr(import_module(module), name)
            def new_oven():
                from .oven import Oven
                return Oven()
            """
        return {
            "kiln/__init__.py": loaders,
            "kiln/oven.py": "from .base import Base\nclass Oven(Base): ...",
            "kiln/base.py": f"import warnings\nclass Base:\n {method}",
        }

    plugin = f"import kiln\ndef go():\n {oven}.{use}"
    assert judge(host("def fire(self): ..."), host(fire), plugin)["verdict"] == verdict


@pytest.mark.parametrize(
    ("path", "verdict"),
    [("glaze/linux/helper.so", "fine"), ("glaze/helper.so", "not-judged")],
)
def test_a_shared_library_outside_packages_is_no_module(judge, path, verdict):
    assert judge("", "X = 1", {"glaze/__init__.py": "import kiln", path: ""})["verdict"] == verdict


def test_a_tool_that_only_carries_stubs_of_the_host_is_no_user(upgrade, dist):
    stubs = {"lint/__init__.py": "", "lint/stubs/more.pyi": "from kiln import warm"}
    files = {
        **dist("env", "kiln 1.0", {"kiln.py": "def warm(): ..."}),
        **dist("next", "kiln 2.0", {"kiln.py": ""}),
        **dist("env", "lint 1.0", stubs),
    }
    assert upgrade(files, *SIDES).verdicts == {}


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(("sent", "verdict"), [("heat=1", "fine"), ("level=1", "broken")])
def test_a_signal_may_be_sent_by_a_module_that_no_user_loads(judge, sent, verdict):
    def host(arguments):
        return {
            "kiln/__init__.py": "import blinker\nfired = blinker.Signal()",
            "kiln/jobs/__init__.py": "",
            "kiln/jobs/run.py": f"from kiln import fired\ndef run():\n fired.send(1, {arguments})",
        }

    plugin = "import kiln\ndef heard(sender, heat): ...\nkiln.fired.connect(heard)"
    assert judge(host("heat=1"), host(sent), plugin)["verdict"] == verdict
