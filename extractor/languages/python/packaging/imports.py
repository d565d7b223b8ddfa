"""The names that a file imports, found in its text before any file is parsed.

They decide which files are read, and under which names. `from .pay import card` gives `.pay.card`.
"""

import re

_MENTION = re.compile(
    r"""(?P<quotes>\"\"\"|''')(?s:.*?)(?P=quotes)"""
    r"|(?:^|[;:])[ \t]*(?:from[ \t]+(?P<module>[\w.]+)[ \t]+)?import\b"
    r"(?P<names>[ \t]*\([^)]*|(?:\\\r?\n|[^\n#;])*)"
    r"""|(?P<call>(?:import_module|__import__)\(\s*)?["'](?P<text>\w+(?:[.:]\w+)*)["']"""
    r"|#.*",
    re.MULTILINE,
)


def imported_names(data: bytes, *, containing: str = "", strings: bool = False) -> set[str]:
    """With `strings`, also each dotted text, such as `"shop.urls"` in a list of settings."""
    if containing and not _may_import(data, containing.encode()):
        return set()
    names: set[str] = set()
    for found in _MENTION.finditer(data.decode("utf-8-sig", errors="replace")):
        if found["names"]:
            start = found["module"] or ""
            start += "." * bool(start.strip("."))
            items = re.sub(r"#.*|[(\\]", "", found["names"]).split(",")
            names.update(start + item.split()[0] for item in items if item.strip())
        elif found["text"] and (found["call"] or (strings and not found["text"].isidentifier())):
            names.add(found["text"].replace(":", "."))
    return {name.removesuffix(".*") for name in names if containing in name}


def _may_import(data: bytes, word: bytes) -> bool:
    """A quick test that spares most files the search above."""
    patterns = (rb"%b[\w.]*[ \t]+import\b", rb"import(?:.*(?:\\\r?\n.*)*|\w*[ \t]*\([^)]*)%b")
    return word in data and any(re.search(pattern % word, data) for pattern in patterns)
