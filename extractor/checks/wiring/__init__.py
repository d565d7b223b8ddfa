"""Whether the parts of a workspace fit together, as a linker would ask."""
