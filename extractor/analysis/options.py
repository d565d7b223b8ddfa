"""How a run reads source. None of this changes the result."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ReadOptions:
    jobs: int | None = None
    cache: bool = True
    cache_dir: Path | None = None
    progress: Callable[[int, int], None] | None = None
    """Called with the number of files parsed so far, and the number to parse."""
    variant: str = ""
    """Names another state of a workspace, such as a commit, so that the cache keeps both."""
