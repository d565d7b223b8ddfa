"""A script with the arguments of `pip download`, which saves a source archive and builds nothing.

pip's command would run the archive's `setup.py`, and has no option against that. So this uses the
finder and the session below the command, which hold the user's indexes, proxy and credentials. It
runs in a process of its own: if pip changes them, the release only counts as not fetched.
"""

import sys
from importlib import import_module
from pathlib import Path


def main(arguments: list[str]) -> None:
    command = import_module("pip._internal.commands").create_command("download")
    options, (written,) = command.parse_args(arguments)
    wanted = import_module("pip._vendor.packaging.requirements").Requirement(written)
    target = import_module("pip._internal.cli.cmdoptions").make_target_python(options)
    with command._build_session(options) as session:
        finder = command._build_package_finder(options, session, target_python=target)
        link = finder.find_best_candidate(wanted.name, wanted.specifier).best_candidate.link
        response = session.get(link.url_without_fragment, headers={"Accept-Encoding": "identity"})
        response.raise_for_status()
        Path(options.download_dir, Path(link.filename).name).write_bytes(response.content)


if __name__ == "__main__":
    main(sys.argv[1:])
