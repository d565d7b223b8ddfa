"""Give cards and modules their evidence and role."""

from extractor.model.tree import Model
from extractor.workspace.layout import Workspace


def with_roles(model: Model, workspace: Workspace) -> Model:
    return model
