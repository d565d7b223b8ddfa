"""The types of what a body handles. `inference` is the way in, and `flow` walks a body."""
