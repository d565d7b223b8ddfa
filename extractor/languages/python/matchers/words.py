"""What a call must be named for the reader to look closely at the function around it."""

MAKER_WORDS = frozenset(
    ["type", "ABCMeta", "new_class", "make_dataclass", "make_class", "create_model"]
) | {"namedtuple", "NamedTuple", "TypedDict", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
