import re
from collections import defaultdict
from textwrap import dedent

import pytest


@pytest.fixture
def check_sites(model_of):
    """Each comment in the files says what its line must give.

        # -> a.f            a call of `a.f`; with `?` after it, one that is not certain
        # -> ?save          an unresolved call of `save`
        # -> .a.Cart.total  a read of that member
        # -> !gone          a missing name; with `?` after it, one that is not certain

    Calls of what lies outside the workspace are left out, unless they are listed with `@`.
    """

    def check(files):
        model = model_of(files)
        expected = {
            (path, number): sorted(found[1].split())
            for path, text in files.items()
            for number, line in enumerate(dedent(text).lstrip("\n").split("\n"), 1)
            if (found := re.search("# -> (.*)", line))
        }
        listed = {word for words in expected.values() for word in words}
        sites = [(c, c.callee + "?" * (not c.certain)) for c in model.calls]
        sites += [(c, f"@{c.callee}") for c in model.outside_calls if f"@{c.callee}" in listed]
        sites += [(c, f"?{c.name}") for c in model.unresolved_calls]
        sites += [(a, f".{a.member}") for a in model.accesses]
        sites += [(m, f"!{m.name}" + "?" * (not m.certain)) for m in model.missing_names]
        found = defaultdict(list)
        for site, word in sites:
            found[site.path, site.line].append(word)
        assert {place: sorted(words) for place, words in found.items()} == expected

    return check
