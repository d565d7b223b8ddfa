"""Turn the sources that a command is given into distributions, fetching what is not at hand."""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.languages.environments import site_folders
from extractor.project.distributions.fetching import Fetcher
from extractor.project.distributions.joining import own_distributions, published_users
from extractor.project.distributions.resolving import Resolver
from extractor.project.distributions.sources import is_checkout
from extractor.project.layout import Workspace
from extractor.project.users import open_users


@contextmanager
def open_resolver(
    workspace: Workspace, starts: Sequence[str], options: ReadOptions, tell: Callable[[str], None]
) -> Iterator[Resolver]:
    """What it fetches lasts as long as the context. `starts` may name the user's environment."""
    environments = [Path(each) for each in starts if os.path.isdir(each)]
    python = _python_of(environments) or ".".join(map(str, sys.version_info[:2]))
    markers = {"python_version": python, "python_full_version": f"{python}.99"}
    with tempfile.TemporaryDirectory(prefix="system-model-") as scratch:
        use_uv = _is_uv_used(workspace.home, environments)
        fetcher = Fetcher(Path(scratch), open_cache(options), python, use_uv, tell)
        yield Resolver(fetcher, markers)


@contextmanager
def open_users_of(
    host: Workspace, sources: Sequence[str], options: ReadOptions, tell: Callable[[str], None]
) -> Iterator[list[Workspace]]:
    """For `diff`, where the workspace is the host."""
    users = open_users([Path(each) for each in sources if is_checkout(each)], host)
    with open_resolver(host, sources, options, tell) as resolver:
        if others := [each for each in sources if not is_checkout(each)]:
            own = own_distributions(host, as_installed=True)
            found = resolver.resolve(resolver.open(others), own, "users", hosts=own)
            users.append(published_users(found.values(), host, resolver.scratch))
        yield users


def _python_of(environments: Iterable[Path]) -> str | None:
    for folder in environments:
        settings = folder / "pyvenv.cfg"
        texts = [settings.read_text("utf-8", "replace")] if settings.is_file() else []
        texts += (site.parent.name for site in site_folders(folder) or [folder.resolve()])
        if found := re.search(r"(?m)^(?:version(?:_info)? *= *|python)(3\.\d+)", "\n".join(texts)):
            return found[1]
    return None


def _is_uv_used(root: Path, environments: Iterable[Path]) -> bool:
    """Then the user's index is most likely set where uv looks."""
    settings = [file for folder in environments if (file := folder / "pyvenv.cfg").is_file()]
    return (
        any(re.search(r"(?m)^uv *=", file.read_text("utf-8", "replace")) for file in settings)
        or any((root / name).is_file() for name in ("uv.lock", "uv.toml"))
        or any(re.fullmatch(r"UV_\w*(INDEX|FIND_LINKS|CONFIG_FILE)\w*", n) for n in os.environ)
    )
