"""Signs that a line is not Python.

They tell a syntax error from a valid statement that libcst rejects.
"""

import keyword
import re
from itertools import groupby

_KEYWORDS = sorted({*keyword.kwlist, "match", "case", "type", "lazy"} - {"True", "False", "None"})
_FOLLOWS_NO_KEYWORD = "".join(
    rf"(?<!(?<![A-Za-z_])(?:{'|'.join(words)}) )"
    for _, words in groupby(sorted(_KEYWORDS, key=len), key=len)
)
# Each pattern starts with a plain character, which lets the search skip ahead.
_STRAY = re.compile(
    r"""[$?`\\\x00-\x08\x0e-\x1f!<>=,]
    (?: (?<![!<>=,]) | (?<=!)(?!=) | (?<=<)(?:>|<<) | (?<=>)>> | (?<==)(?:==|[ ]+=)
      | (?<=,)(?:[ ]+=|[ ]*,) )""",
    re.VERBOSE,
)
# Two operands in a row, as in `print "x"`. Two strings may be, and a keyword is no operand.
_SPACED_OPERANDS = re.compile(
    rf""" (?<=[\w)\]}}"] )(?= *+[\w"])(?!(?<=" ) *+"){_FOLLOWS_NO_KEYWORD} *+"""
    rf"(?!(?:{'|'.join(_KEYWORDS)})\b)"
)
_NEVER_LAST = "-+*/%&|^<>=@~"
_NEEDS_COLON = frozenset(
    ["if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"]
)


def looks_wrong(code: str, first_word: str) -> bool:
    ends_wrong = code[-1] in _NEVER_LAST or (first_word in _NEEDS_COLON and ":" not in code)
    return ends_wrong or bool(_STRAY.search(code) or _SPACED_OPERANDS.search(code))
