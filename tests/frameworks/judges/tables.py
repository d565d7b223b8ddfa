"""Run in a project's folder: print its tables as Django or SQLAlchemy has them."""

import json
import os
import sys

DIRECTIONS = {"MANYTOONE": "many-to-one", "ONETOMANY": "one-to-many", "MANYTOMANY": "many-to-many"}


def of_django():
    import django
    from django.apps import apps

    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    django.setup()
    for model in apps.get_models():
        meta = model._meta
        if meta.proxy or model.__module__.startswith("django."):
            continue
        columns = {
            f.column: [f in meta.pk_fields, f.null, f.is_relation]
            for f in meta.local_concrete_fields
        }
        kinds = ("many_to_one", "one_to_one", "many_to_many")
        relations = {
            f.name: [
                next(k for k in kinds if getattr(f, k)).replace("_", "-"),
                f.related_model.__name__,
            ]
            for f in (*meta.local_fields, *meta.local_many_to_many)
            if f.is_relation
        }
        is_own = meta.auto_field and meta.auto_field.auto_created and meta.auto_field.model is model
        key = type(meta.auto_field).__name__ if is_own else None
        yield model.__name__, [meta.db_table, columns, relations, key]


def of_sqlalchemy():
    import models  # noqa: F401
    from sqlalchemy import UniqueConstraint
    from sqlalchemy.orm import configure_mappers, mapperlib

    configure_mappers()
    for mapper in (each for registry in mapperlib._all_registries() for each in registry.mappers):
        table, relations = mapper.local_table, {}
        columns = {
            c.name: [
                c.primary_key,
                c.nullable,
                next((k.column.table.fullname for k in c.foreign_keys), None),
            ]
            for c in table.columns
        }
        uniques = [set(c.columns) for c in table.constraints if isinstance(c, UniqueConstraint)]
        for each in (r for r in mapper.relationships if r.parent is mapper):
            kind = DIRECTIONS[each.direction.name]
            is_unique = kind == "many-to-one" and set(each.local_columns) in uniques
            if is_unique or (kind == "one-to-many" and not each.uselist):
                kind = "one-to-one"
            relations[each.key] = [kind, each.mapper.class_.__name__]
        yield mapper.class_.__name__, [table.fullname, columns, relations]


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    print(json.dumps(dict(globals()[f"of_{sys.argv[1]}"]())))
