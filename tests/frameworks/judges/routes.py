"""Run in a project's folder: request each route, and print the guards that ran before its view.

The project's guards and views append their names to `record.ran`. Nothing opens a socket.
"""

import json
import os
import re
import sys

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def of_django():
    import django
    from django.test import Client
    from django.urls import get_resolver

    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    django.setup()

    def keys(patterns, prefix):
        for each in patterns:
            key = prefix + str(each.pattern).removeprefix("^").removesuffix("$")
            if hasattr(each, "url_patterns"):
                yield from keys(each.url_patterns, key)
            elif "format" not in key:
                yield re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", key)

    client = Client()
    return keys(get_resolver().url_patterns, "/"), lambda *to: client.generic(*to).status_code


def of_fastapi():
    from fastapi import routing
    from fastapi.testclient import TestClient
    from main import app

    def keys(routes, prefix):
        for each in routing.iter_route_contexts(routes):
            if isinstance(each.original_route, routing.Mount):
                yield from keys(each.original_route.routes, prefix + each.path)
            elif each.path:
                yield prefix + each.path

    client = TestClient(app)
    return keys(app.routes, ""), lambda *to: client.request(*to).status_code


def of_flask():
    from main import app

    client = app.test_client()
    keys = (rule.rule for rule in app.url_map.iter_rules() if rule.endpoint != "static")
    return keys, lambda method, path: client.open(path, method=method).status_code


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    from record import ran

    found = {}
    keys, request = globals()[f"of_{sys.argv[1]}"]()
    for key in keys:
        for method in METHODS:
            ran.clear()
            status = request(method, re.sub(r"<\w+>", "1", key))
            assert status not in (404, 422, 500), (method, key, status)
            if status != 405:
                found[f"{method} {key}"] = [*ran, "view"][: [*ran, "view"].index("view")]
    print(json.dumps(found))
