"""What is a secret, in any language. Each reader hides them, so that no later stage has one.

SECRET_KEY = "tin-whistle"                  is read as   "<hidden>"
DATABASE = "postgres://shop:oboe@db/shop"   is read as   "postgres://shop:<hidden>@db/shop"
TOKEN_HEADER = "X-Token"                    is no secret: it names the place of one
"""

import re
from enum import IntEnum
from functools import lru_cache

from extractor.model.secrets import HIDDEN

MAY_NAME_A_SECRET = re.compile(r"pass|pw|secret|token|key|credential|salt|authoriz", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET = re.compile(
    r"\w*(?:password|passwd|passphrase|passcode)s?|pwd|pw|\w*secrets?|\w*token|credentials?"
    r"|(?:api|auth|access|bearer|bot)[ ]tokens|salt|authorization"
    r"|(?:access|account|admin|aes|api|app|auth|client|consumer|crypto|encryption|fernet|hmac|jwt"
    r"|licen[cs]e|master|private|secret|shared|signing|ssh|subscription)[ ]?keys?"
    r"|(?:admin|auth|db|ftp|mail|proxy|root|smtp|user)pass|pass$"
)
_SECRET_WORDS = re.compile(rf"\b(?:{_SECRET.pattern})\b")
# A name that ends so, or starts so, speaks about a secret, and holds none.
_ABOUT = re.compile(
    r"\b(?:alg|algorithm|arg|attr|attribute|backend|chars|class|column|cookie|count|desc|description"
    r"|dir|doc|encoding|endpoint|env|error|field|file|filename|flag|format|group|header|help|hint"
    r"|id|kind|label|length|location|message|method|mode|model|msg|name|option|param|parameter|path"
    r"|pattern|placeholder|policy|prefix|prompt|provider|re|regex|scheme|scope|sep|separator|setting"
    r"|source|suffix|template|timeout|title|type|uri|url|usage|var|variable|version|view)s?$"
    r"|^(?:bos|cls|eos|header|mask|max|min|next|num|pad|sep|start|end|stop|unk|page|public)\b"
)
_LABEL = re.compile(r"[a-z_-]+(?:[.:/][A-Za-z_]\w*)+[.:]?|--[a-z-]+|(?:https?:/)?/[\w./-]*")
_SETTING = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
_PLACEHOLDER = re.compile(r"\$?\{.*\}|%(?:\(\w+\))?s|\$[A-Z_]+|<.*>|#\{.*\}|\W*|\[\^.*|\w+-?\w* ")
_RANDOM = re.compile(r"(?=.*\d.*\d)(?=.*[A-Za-z])[\w+/=-]{16,}")
_MAY_HOLD_ONE = re.compile(r'[@=]|" ?:|KEY-|earer ')
_WITHIN_TEXT = re.compile(
    r"""://[^\s:/"]*:(?!\d+/)(?P<password>[^\s"/]+|[^\s"@]+)(?=@)"""
    r"|://(?P<token>[\w-]{20,})(?=@)"
    r"|(?:[?&;]|(?:host|dbname|user)=\S+ )(?:\w+_)?(?:password|passwd|pwd|secret|token|api_?key)="
    r"""(?P<parameter>[^\s&;"'`]+)"""
    r"""|"(?:\w+_)?(?:password|passwd|secret|token|api_?key)" ?: ?"(?P<json>[^\s"]+)(?=")"""
    r"|\bBearer (?P<bearer>(?=[^\s\d]*\d)[\w.+/=-]{16,})"
    r"|PRIVATE KEY-----(?P<key>[^-]{40,})",
    re.IGNORECASE,
)


class Secrecy(IntEnum):
    """What a name says of the text that it holds."""

    NONE = 0
    IF_RANDOM = 1
    """`STRIPE_KEY`, which may as well be a key in a cache."""
    IF_ONE_WORD = 2
    """`PASSWORD_STAGING`, which may as well be `PASSWORD_TOO_SHORT`."""
    CERTAIN = 3


@lru_cache(maxsize=8192)
def secrecy_of(name: str) -> Secrecy:
    if len(name) > 80 or not MAY_NAME_A_SECRET.search(name):
        return Secrecy.NONE
    words = " ".join(_words(name))
    found = list(_SECRET_WORDS.finditer(words))
    if _ABOUT.search(words):
        return Secrecy.NONE
    if found:
        is_last = found[-1].end() == len(words) and not words.endswith("salt")
        return Secrecy.CERTAIN if is_last else Secrecy.IF_ONE_WORD
    return Secrecy.IF_RANDOM if words.endswith(("key", "keys")) else Secrecy.NONE


def is_secret(text: str, name: str) -> bool:
    """Whether this text is a secret under this name. `TOKEN = "token"` only repeats it."""
    secrecy = secrecy_of(name)
    if not secrecy or len(text) < 3 or HIDDEN in text or _PLACEHOLDER.fullmatch(text):
        return False
    if secrecy == Secrecy.IF_RANDOM:
        return looks_random(text)
    if re.fullmatch(r"[A-Za-z_ .-]+", text) and "".join(_words(text)) in "".join(_words(name)):
        return False
    is_its_own_setting = len(_words(name)) > 2 and text.endswith(name)
    if _SETTING.fullmatch(text) and (is_its_own_setting or "env" in _words(name)):
        return False
    is_label = _LABEL.fullmatch(text) and not looks_random(text)
    if secrecy == Secrecy.CERTAIN:
        return not (is_label and MAY_NAME_A_SECRET.search(text))
    return not (is_label or re.search(r"\s", text))


def looks_random(text: str) -> bool:
    return len(text) < 4096 and _RANDOM.fullmatch(text) is not None


def without_passwords(text: str, found: list[str]) -> str:
    """With the passwords of URLs and JSON hidden, and keys and tokens. Adds those to `found`."""

    def hide(match: re.Match[str]) -> str:
        group = match.lastgroup or ""
        if "\0" in match[group] or _PLACEHOLDER.fullmatch(match[group]):
            return match[0]
        found.append(match[group])
        return match[0][: match.start(group) - match.start()] + HIDDEN

    return _WITHIN_TEXT.sub(hide, text) if _MAY_HOLD_ONE.search(text) else text


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
