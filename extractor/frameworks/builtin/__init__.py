"""The frameworks that are built in. Each file has a `read`, which the catalogue names."""
