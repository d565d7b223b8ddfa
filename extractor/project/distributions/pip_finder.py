"""A script with the arguments of `pip download`, which saves archives and builds nothing.

pip's command would run the `setup.py` of a source archive, and has no option against that. So this
uses the finder and the session below the command, which hold the user's indexes, proxy and
credentials. They are not public, so it runs in a process of its own, and may fail.

The archive for the nth requirement goes into the folder `n` below `--dest`.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path


def main(arguments: list[str]) -> None:
    command = import_module("pip._internal.commands").create_command("download")
    options, requirements = command.parse_args(arguments)
    parsed = import_module("pip._vendor.packaging.requirements").Requirement
    target = import_module("pip._internal.cli.cmdoptions").make_target_python(options)
    with command._build_session(options) as session, ThreadPoolExecutor(8) as pool:
        finder = command._build_package_finder(options, session, target_python=target)

        def save(number: int) -> None:
            wanted = parsed(requirements[number])
            link = finder.find_best_candidate(wanted.name, wanted.specifier).best_candidate.link
            answer = session.get(link.url_without_fragment, headers={"Accept-Encoding": "identity"})
            answer.raise_for_status()
            Path(options.download_dir, str(number), Path(link.filename).name).write_bytes(
                answer.content
            )

        for number in range(len(requirements)):
            pool.submit(save, number)  # One that fails leaves its folder empty.


if __name__ == "__main__":
    main(sys.argv[1:])
