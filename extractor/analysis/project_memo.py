"""Keep what evaluating a project's build script gave, so that a warm run loads no parser."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256

from extractor.analysis.cache import Cache, code_digest, default_folder
from extractor.analysis.options import ReadOptions
from extractor.languages import LANGUAGES
from extractor.languages.projects import Memo, no_memo


def project_memo(options: ReadOptions) -> Memo:
    def recall(compute: Callable[[bytes], bytes], content: bytes) -> bytes:
        store = Cache(options.cache_dir or default_folder(), part="projects")
        key = sha256(_program() + compute.__module__.encode() + content).hexdigest()[:40]
        if (result := store.get(key)) is None:
            store.put(key, result := compute(content))
            store.prune()
        return result

    return recall if options.cache else no_memo


@cache
def _program() -> bytes:
    parsers = [name for each in LANGUAGES.values() for name in each.parser_distributions]
    return code_digest(["languages"], parsers)
