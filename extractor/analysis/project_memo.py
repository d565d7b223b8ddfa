"""Keep what evaluating a project's build script gave, so that a warm run loads no parser."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256

from extractor.analysis.cache import code_digest, open_cache
from extractor.analysis.options import ReadOptions
from extractor.languages import LANGUAGES
from extractor.languages.projects import Memo, no_memo


def project_memo(options: ReadOptions) -> Memo:
    if not (store := open_cache(options, "projects")):
        return no_memo

    def recall(compute: Callable[[bytes], bytes], content: bytes) -> bytes:
        key = sha256(_program() + compute.__module__.encode() + content).hexdigest()[:40]
        if (result := store.get(key)) is None:
            store.put(key, result := compute(content))
            store.prune()
        return result

    return recall


@cache
def _program() -> bytes:
    parsers = [name for each in LANGUAGES.values() for name in each.parser_distributions]
    return code_digest(["languages"], parsers)
