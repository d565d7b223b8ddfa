"""Where an environment of Python keeps what is installed. Nothing in it is run."""

import os
from collections.abc import Iterator
from pathlib import Path

from extractor.model.errors import SystemModelError

_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")
_OWN = (".venv", "venv", "env")
_SITES = ("lib/*/site-packages", "lib64/*/site-packages", "Lib/site-packages")


def default_folder(nearby: list[Path]) -> Path:
    """The active environment, else the first that one of these folders holds."""
    active = [Path(folder) for name in _ACTIVE if (folder := os.environ.get(name))]
    own = [folder / name for folder in nearby for name in _OWN]
    if found := next((each for each in (*active, *own) if site_folders(each)), None):
        return found
    raise SystemModelError(
        f"{nearby[-1]}: no environment is active, and there is no .venv. Install the project's"
        " requirements in one, and give it with `--from FOLDER`."
    )


def site_folders(folder: Path) -> list[Path]:
    return sorted({site.resolve() for pattern in _SITES for site in folder.glob(pattern)})


def added_by_pth_file(file: Path) -> Iterator[Path]:
    """As of an editable install. A line that imports something is code, and is passed over."""
    text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
    for line in text.splitlines():
        if line and not line.startswith(("#", "import ")) and os.path.isdir(file.parent / line):
            yield file.parent / line
