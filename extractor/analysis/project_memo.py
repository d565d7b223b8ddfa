"""Keep what evaluating a project's build script gave, so that a warm run loads no parser."""

from collections.abc import Callable
from hashlib import sha256

from extractor.analysis.cache import open_cache, program_digest
from extractor.analysis.options import ReadOptions
from extractor.languages.projects import Memo, no_memo


def project_memo(options: ReadOptions) -> Memo:
    if not (store := open_cache(options, "projects")):
        return no_memo

    def recall(compute: Callable[[bytes], bytes], content: bytes) -> bytes:
        key = sha256(program_digest() + compute.__module__.encode() + content).hexdigest()[:40]
        if (result := store.get(key)) is None:
            store.put(key, result := compute(content))
            store.prune()
        return result

    return recall
