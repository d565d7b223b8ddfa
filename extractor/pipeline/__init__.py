"""The one place that wires the stages together: one file per job."""
