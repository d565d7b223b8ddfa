"""The repository on disk: its config, its units and files, git, and writing files."""
