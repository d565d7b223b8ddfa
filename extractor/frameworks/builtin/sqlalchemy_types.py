"""What SQLAlchemy's sessions and queries give, for code that has no SQLAlchemy beside it."""

from extractor.frameworks import GIVEN, ITEM, Returns, Type

_QUERY = "sqlalchemy.orm.Query"

HINTS = (
    Returns("sqlalchemy.orm.Session", ("get", "get_one"), GIVEN),
    Returns("sqlmodel.Session", ("get", "get_one"), GIVEN),
    Returns("sqlalchemy.orm.Session", ("query",), Type(_QUERY, (GIVEN,))),
    Returns(
        _QUERY,
        ("filter", "filter_by", "join", "limit", "offset", "options", "order_by"),
        Type(_QUERY, (ITEM,)),
    ),
    Returns(_QUERY, ("first", "get", "one", "one_or_none"), ITEM),
    Returns(_QUERY, ("all", "__iter__"), Type("list", (ITEM,))),
)
