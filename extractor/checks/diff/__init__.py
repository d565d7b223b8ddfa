"""What changed in the design between two models."""
