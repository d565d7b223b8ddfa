"""Write each skeleton of a repository's guide into a copy of it, and see what `wiring` finds.

    python tools/try_skeletons.py REPOSITORY [--python ENVIRONMENT/bin/python]

With `--python`, each skeleton is also imported there. That runs the host's code.
The exit status is 1 if a skeleton has a fault.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKELETON = re.compile(
    r"^Save this as `pyproject.toml`:\n\n(`+)toml\n(?P<project>.*?)\n\1\n\n"
    r"[^\n]*\n\n(`+)python\n(?P<source>.*?)\n\3$",
    re.MULTILINE | re.DOTALL,
)


def system_model(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "extractor", *map(str, arguments), "--jobs", "1"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def write_skeletons(root: Path) -> dict[str, Path]:
    """The file of each, by its page and its number there. Each is a project of its own name."""
    written: dict[str, Path] = {}
    for page in sorted(root.glob("design/generated/how-to-extend*.md")):
        for number, found in enumerate(SKELETON.finditer(page.read_text("utf-8")), 1):
            name = f"skeleton_{len(written):03}"
            (folder := root / "skeletons" / name).mkdir(parents=True)
            project = re.sub("my[-_]plugin", name, found["project"])
            (folder / "pyproject.toml").write_text(project, "utf-8")
            source = found["source"].replace("my_plugin", name)
            (path := folder / f"{name}.py").write_text(source, "utf-8")
            written[f"{page.name} ({number})"] = path
    return written


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--python", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        shutil.copytree(options.repository, root, True, shutil.ignore_patterns(".git", ".venv"))
        (root / "system-model.toml").touch()
        if (done := system_model("generate", root)).returncode:
            sys.exit(done.stderr)
        skeletons = write_skeletons(root)
        if (done := system_model("check", root, "--only", "wiring")).returncode > 1:
            sys.exit(done.stderr)
        failed = 0
        for label, path in skeletons.items():
            faults = [
                line for line in (done.stdout + done.stderr).splitlines() if path.stem in line
            ]
            load = [options.python, "-B", path] if options.python else []
            compiling = [sys.executable, "-m", "py_compile", path]
            ran = subprocess.run(load or compiling, capture_output=True, text=True, check=False)
            faults += ran.stderr.splitlines()[-1:] if ran.returncode else []
            print(f"{'FAULT' if faults else 'ok':5} {label}", *faults, sep="\n      ")
            failed += bool(faults)
    print(f"{len(skeletons) - failed} of {len(skeletons)} skeletons have no fault")
    return int(failed > 0 or not skeletons)


if __name__ == "__main__":
    sys.exit(main())
