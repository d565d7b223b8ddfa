"""The one place that knows what Python means. It is a small, bounded interpreter, and runs nothing.

    from .core import Invoice      binds `Invoice` to a value that is not worked out yet
    class Invoice(Invoice): ...    binds it again; the base remembers its place, between the two

Running a module only notes its bindings in order. A value is worked out when it is first asked
for, from the bindings that held at its place. What cannot be worked out is `Unknown`.

The bodies of functions are evaluated by the same `expressions`, in `frames`, where `inferring`
gives types in place of values.
"""
