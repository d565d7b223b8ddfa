"""A small, bounded interpreter of ledgers. It works out what names stand for, and runs nothing.

    from .core import Invoice      binds `Invoice` to a value that is not worked out yet
    class Invoice(Invoice): ...    binds it again; the base remembers its place, between the two

Running a module only notes its bindings in order. A value is worked out when it is first asked
for, from the bindings that held at its place. What cannot be worked out is `Unknown`.
"""
