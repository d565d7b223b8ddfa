"""What is the same for all languages: inheritance, imports, uses, calls and lookups by name.

Start at `index.Index`. This is the only package that imports networkx.
"""
