"""Signs that a line is not Python.

They send a line to libcst that would be spared, and tell a syntax error from a valid statement
that libcst rejects. They never reject a line that libcst accepts.
"""

import keyword
import re

_KEYWORDS = "|".join(
    [*sorted({*keyword.kwlist} - {"True", "False", "None"}), "match|case|type|lazy"]
)
_STRAY = re.compile(
    r"[$?`\\\x00-\x08\x0e-\x1f]|!(?!=)|<>|<<<|>>>|===|[=,] +=|, *,|[-+*/%&|^<>=@~]\Z"
)
# Two operands in a row, as in `print "x"`. Two strings may be, and a keyword is no operand.
_SPACED_OPERANDS = re.compile(rf"""[\w)\]}}"] +(?!(?:{_KEYWORDS})\b)(?=[\w"])""")
_ENDS_IN_KEYWORD = re.compile(rf"(?<![A-Za-z_])(?:{_KEYWORDS})\Z")
_NEEDS_COLON = frozenset(
    ["if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"]
)


def looks_wrong(code: str, first_word: str) -> bool:
    if _STRAY.search(code) or (first_word in _NEEDS_COLON and ":" not in code):
        return True
    for found in _SPACED_OPERANDS.finditer(code, len(first_word) * (first_word in _OPENERS)):
        left, right = found.start(), found.end()
        two_strings = code[left] == code[right] == '"'
        if not two_strings and not _ENDS_IN_KEYWORD.search(code, max(0, left - 8), left + 1):
            return True
    return False


_OPENERS = frozenset(["return", "if", "for", "elif", "raise"])
