"""The names that a file imports, found in its text before any file is parsed.

They decide which files are read, and under which names. `from .pay import card` gives `.pay.card`.
"""

import re

# The first character is taken and then looked at again, which lets the search skip ahead.
_MENTION = re.compile(
    r"""["'\n;:#](?:(?<=")""(?s:.*?)\"\"\"|(?<=')''(?s:.*?)'''"""
    r"|(?<=[\n;:])[ \t]*+(?:from[ \t]+(?P<module>[\w.]+)[ \t]+)?import\b"
    r"(?P<names>[ \t]*\([^)]*|(?:\\\r?\n|[^\n#;])*)"
    r"""|(?<=["'])(?P<text>\w++(?>(?:[.:]\w++)*))["']"""
    r"|(?<=#).*)"
)
_IMPORTER = re.compile(r"import(?:_module|__(?<=__import__))\(\s*")


def imported_names(data: bytes, *, containing: str = "", strings: bool = False) -> set[str]:
    """With `strings`, also each dotted text, such as `"shop.urls"` in a list of settings."""
    if containing and not _may_import(data, containing.encode()):
        return set()
    names: set[str] = set()
    text = "\n" + data.decode("utf-8-sig", errors="replace")
    imported = {found.end() for found in _IMPORTER.finditer(text)}
    for found in _MENTION.finditer(text):
        if found["names"]:
            start = found["module"] or ""
            start += "." * bool(start.strip("."))
            items = re.sub(r"#.*|[(\\]", "", found["names"]).split(",")
            names.update(start + item.split()[0] for item in items if item.strip())
        elif (name := found["text"]) and (
            found.start() in imported or (strings and not name.isidentifier())
        ):
            names.add(name.replace(":", "."))
    return {name.removesuffix(".*") for name in names if containing in name}


def _may_import(data: bytes, word: bytes) -> bool:
    """A quick test that spares most files the search above."""
    patterns = (rb"%b[\w.]*[ \t]+import\b", rb"import(?:.*(?:\\\r?\n.*)*|\w*[ \t]*\([^)]*)%b")
    return word in data and any(re.search(pattern % word, data) for pattern in patterns)
