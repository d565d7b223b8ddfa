"""One file for each command. It wires the stages together."""
