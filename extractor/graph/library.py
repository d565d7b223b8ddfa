"""networkx, loaded at first use: that takes a fifth of a second, and many runs ask it nothing."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from typing import TYPE_CHECKING

__all__ = ["nx"]

if TYPE_CHECKING or "networkx" in sys.modules or not (_spec := find_spec("networkx")):
    import networkx as nx
else:
    _spec.loader = LazyLoader(_spec.loader)
    nx = sys.modules["networkx"] = module_from_spec(_spec)
    _spec.loader.exec_module(nx)
