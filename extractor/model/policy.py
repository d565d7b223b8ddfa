"""The design rules of a config file."""

from msgspec import Struct


class Policy(Struct, frozen=True, kw_only=True, rename="kebab"):
    """The config keys that the `rules` evaluator reads."""
