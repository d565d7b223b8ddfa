"""What Django's managers, query sets and relations give, which its code builds at run time."""

from extractor.frameworks import GIVEN, ITEM, SELF, Hint, Holds, Returns, Type

_MODELS = "django.db.models"
_NARROW = """all alias annotate defer difference distinct exclude extra filter get_queryset
    intersection none only order_by prefetch_related reverse select_for_update select_related union
    using"""
_FETCH = "get create first last earliest latest"
_RELATIONS = ("ForeignKey", "OneToOneField")
_QUERY_SET = Type(f"{_MODELS}.QuerySet", (ITEM,))


def _queries(owner: str) -> list[Hint]:
    return [
        Returns(owner, tuple(_NARROW.split()), _QUERY_SET),
        Returns(owner, tuple(_FETCH.split()), ITEM),
        Returns(owner, ("get_or_create", "update_or_create"), Type("tuple", (ITEM, Type("bool")))),
        Returns(owner, ("__iter__", "iterator", "bulk_create"), Type("list", (ITEM,))),
    ]


HINTS = (
    Holds(
        f"{_MODELS}.Model",
        ("objects", "_default_manager", "_base_manager"),
        Type(f"{_MODELS}.Manager", (SELF,)),
    ),
    *_queries(f"{_MODELS}.Manager"),
    *_queries(f"{_MODELS}.QuerySet"),
    *[Returns(_MODELS, (name,), Type(f"{_MODELS}.{name}", (GIVEN,))) for name in _RELATIONS],
    *[Returns(f"{_MODELS}.{name}", ("__get__",), ITEM) for name in _RELATIONS],
    Returns("django.shortcuts", ("get_object_or_404",), GIVEN),
    Returns("django.shortcuts", ("get_list_or_404",), Type("list", (GIVEN,))),
)
