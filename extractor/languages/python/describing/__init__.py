"""From resolved declarations to the model's records, one file at a time."""
