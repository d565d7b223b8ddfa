"""What plugs into what, and what the plugins of each extension point have in common.

`points` finds the extension points, and `family.Family` holds the plugins of one. The other modules
ask a family how the host finds it, what it must define, and what its plugins do.
"""
