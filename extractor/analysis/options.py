"""How a run reads source. None of this changes the result."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, field

from extractor.analysis.early_workers import EarlyWorkers
from extractor.analysis.processes import available_cpus


class ReadOptions(Struct, frozen=True):
    jobs: int | None = None
    cache: bool = True
    cache_dir: Path | None = None
    progress: Callable[[int, int], None] | None = None
    """Called with the number of files parsed so far, and the number to parse."""
    meanwhile: Callable[[], object] = tuple
    """Work that may be done while waiting for another process, such as loading a later step."""
    hold: Callable[[object], object] = id
    """Is handed records that a process which is about to end need not spend time on freeing."""
    early_workers: EarlyWorkers = field(default_factory=EarlyWorkers)

    @property
    def processes(self) -> int:
        return self.jobs or available_cpus()
