"""How a run reads source. None of this changes the result."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from extractor.analysis.processes import available_cpus


class ReadOptions(Struct, frozen=True):
    jobs: int | None = None
    cache: bool = True
    cache_dir: Path | None = None
    progress: Callable[[int, int], None] | None = None
    """Called with the number of files parsed so far, and the number to parse."""

    @property
    def processes(self) -> int:
        return self.jobs or available_cpus()
