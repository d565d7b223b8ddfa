"""What `check` judges: the model, and what else is on disk. The two are read side by side."""

from functools import partial
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from extractor.analysis.forks import FILES_WORTH_A_FORK, aside
from extractor.analysis.options import ReadOptions
from extractor.commands.cautions import folders_with_config
from extractor.commands.modelling import Analysis, selected_workspace, without_roles
from extractor.commands.output_folders import OutputFolders, read_output_folders


class CheckInputs(Struct, frozen=True):
    analysis: Analysis
    """It has no roles yet."""
    output: OutputFolders
    folders_with_config: list[str]


def check_inputs(path: Path, options: ReadOptions, *, staged: bool, pages: bool) -> CheckInputs:
    """Without `pages`, no output folder is read."""
    options = replace(options, meanwhile=partial(import_module, "extractor.commands.check"))
    workspace = selected_workspace(path, options, staged=staged)

    def read_the_rest() -> tuple[OutputFolders, list[str]]:
        output = read_output_folders(workspace) if pages else OutputFolders()
        return output, folders_with_config(workspace)

    is_worth_it = options.processes > 1 and len(workspace.files) >= FILES_WORTH_A_FORK
    with aside(read_the_rest, in_a_fork=is_worth_it) as the_rest:
        return CheckInputs(without_roles(workspace, options), *the_rest())
