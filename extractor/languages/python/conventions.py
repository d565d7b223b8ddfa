"""What rules and references must know of Python."""

import re

from extractor.model.conventions import Conventions


def _special(words: str) -> tuple[str, ...]:
    return tuple(f"__{word}__" for word in words.split())


_OF_OBJECT = _special(
    "class delattr dir doc eq format ge getattribute getstate gt hash init init_subclass le lt ne"
    " new reduce reduce_ex repr setattr sizeof str subclasshook dict weakref"
)
_OF_TYPE = _special(
    "annotations base bases firstlineno module mro name qualname static_attributes subclasses"
    " type_params"
)
_OF_ABC = ("register", *_special("abstractmethods instancecheck subclasscheck"))
_OF_GENERIC = _special("class_getitem orig_bases orig_class parameters")
_COMMON = """add append clear close copy count decode encode extend format get index insert items
    join keys pop read remove replace setdefault sort split update values write"""
_AWAITABLES = "Awaitable Coroutine Future Task AsyncIterator AsyncIterable AsyncGenerator"
_COROUTINE_RUNNERS = "asyncio. anyio. trio. asgiref. inspect.isawaitable inspect.iscoro"

_COLLECTION = ("Collection", "Iterable", "Container", "Sized")
_SEQUENCE, _MAPPING, _SET = (
    ("Sequence", "Reversible", *_COLLECTION),
    ("Mapping", *_COLLECTION),
    ("Set", *_COLLECTION),
)
_SUPERTYPES = {
    **dict.fromkeys(("None", "complex", "Iterable", "AsyncIterable", "Awaitable"), ()),
    "bool": ("int", "float", "complex"),
    "int": ("float", "complex"),
    "float": ("complex",),
    **dict.fromkeys(("str", "bytes", "tuple", "Sequence", "MutableSequence"), _SEQUENCE),
    "list": ("MutableSequence", *_SEQUENCE),
    "bytearray": ("bytes", "MutableSequence", *_SEQUENCE),
    **dict.fromkeys(("Mapping", "MutableMapping"), _MAPPING),
    "dict": ("MutableMapping", *_MAPPING),
    **dict.fromkeys(("frozenset", "Set", "MutableSet"), _SET),
    "set": ("MutableSet", *_SET),
    "Collection": _COLLECTION,
    "Iterator": ("Iterable",),
    "AsyncIterator": ("AsyncIterable",),
}

CONVENTIONS = Conventions(
    can_pin=True,
    entry_point_readers=frozenset({"entry_points", "iter_entry_points", "load_entry_point"}),
    stub_suffixes=(".pyi",),
    module_files=(
        *(f"{{}}.{suffix}" for suffix in ("py", "pyi", "pyx", "pyc", "so", "*.so", "pyd", "*.pyd")),
        "{}/__init__.*",
    ),
    module_members=frozenset(
        _special("annotations builtins cached dict doc file loader name package path spec")
    ),
    class_members=frozenset((*_OF_OBJECT, *_OF_TYPE, "mro")),
    common_members=frozenset(_COMMON.split()),
    members_by_origin={
        "abc.ABC": (),
        "abc.ABCMeta": _OF_ABC,
        "typing.Generic": _OF_GENERIC,
        "typing.Protocol": _OF_GENERIC,
        "typing._ProtocolMeta": _OF_ABC,
        "typing._TypedDictMeta": _special("optional_keys required_keys total"),
        "typing.final": (),
        "functools.total_ordering": _special("ge gt le lt"),
        "builtins.OSError": ("winerror",),  # On Windows only.
        "dataclass": _special("attrs_attrs dataclass_fields dataclass_params match_args replace"),
        "namedtuple": ("_asdict", "_field_defaults", "_fields", "_make", "_replace"),
        "slots": _special("slots"),
    },
    special_name=re.compile(r"__\w+__"),
    catch_alls=frozenset({"__getattr__", "__getattribute__"}),
    receiver_is_parameter=True,
    constructors=frozenset({"__init__", "__new__"}),
    enforcing_metaclasses=frozenset({"abc.ABCMeta", "typing._ProtocolMeta"}),
    machinery=frozenset(
        _special(
            "getattr dir post_init attrs_post_init init_subclass set_name del getstate setstate"
            " reduce reduce_ex subclasshook copy deepcopy repr"
        )
    ),
    incidental_value=r"(\w+\.)*(TypeVar|ParamSpec|TypeVarTuple|get_?[lL]ogger)\(",
    supertypes=_SUPERTYPES,
    abstract_modules=("collections.abc.", "typing."),
    standard_prefix="builtins.",
    generic_prefixes=("builtins.", "collections."),
    data_types=frozenset({"None", "str", "bytes", "int", "float", "bool"}),
    callable_types=("Callable", "type"),
    awaitable_types=tuple(_AWAITABLES.split()),
    await_operator="__await__",
    coroutine_runners=tuple(_COROUTINE_RUNNERS.split()),
    call_operator="__call__",
    positional_name=re.compile(r"__\w+(?<!__)"),
    property_class="builtins.property",
    descriptor_setter="__set__",
)
