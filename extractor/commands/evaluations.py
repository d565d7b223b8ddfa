"""Read and serve recorded evaluations. No source is analysed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from extractor.commands.stores import given_address, store_extra, workspace_address
from extractor.model.errors import SystemModelError
from extractor.model.evaluations import EvaluationDetail, EvaluationPage, EvaluationSource, Query

if TYPE_CHECKING:
    from extractor.store.address import Address


def query_of(options: Mapping[str, object]) -> Query:
    from extractor.store.query import parse_query

    return parse_query({name: value for name, value in options.items() if value is not None}, "--")


def list_evaluations(path: Path, store: str | None, query: Query) -> EvaluationPage:
    with store_extra():
        address = _address(path, store)
        if address.is_default and _is_absent(address):
            return EvaluationPage((), 0)
        with _source(address) as source:
            return source.page(query)


def find_evaluation(path: Path, store: str | None, evaluation_id: int) -> EvaluationDetail:
    with store_extra():
        address = _address(path, store)
        with _source(address) as source:
            if detail := source.detail(evaluation_id):
                return detail
    raise address.error(f"there is no evaluation {evaluation_id}", "See `evaluations list`.")


def serve(path: Path, store: str | None, host: str, port: int, log: Callable[[str], None]) -> None:
    """Answer requests until interrupted."""
    with store_extra():
        from extractor.store.database import open_database
        from extractor.store.reading import DatabaseReader
        from extractor.store.service import listen, make_server, url_of

        address, token = _address(path, store), _token()
        with listen(host, port, token) as listener, open_database(address) as database:
            server = make_server(DatabaseReader(database), token, log)
            log(f"Serving {address} at {url_of(listener)}")
            server.run([listener])


def _address(path: Path, store: str | None) -> Address:
    if given := given_address(store):
        return given
    from extractor.project.discovery import find_config

    return workspace_address(*find_config(path))


def _is_absent(address: Address) -> bool:
    return address.file is not None and not address.file.exists()


@contextmanager
def _source(address: Address) -> Iterator[EvaluationSource]:
    if _is_absent(address):
        raise address.error("there is no such store", "Check the name, or run `check --record`.")
    if address.is_service:
        from extractor.store.client import ServiceReader

        yield ServiceReader(address, _token())
    else:
        from extractor.store.database import open_database
        from extractor.store.reading import DatabaseReader

        with open_database(address) as database:
            yield DatabaseReader(database)


def _token() -> str | None:
    from extractor.store.address import TOKEN_VARIABLE

    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not re.fullmatch("[!-~]*", token):
        raise SystemModelError(f"{TOKEN_VARIABLE}: use visible ASCII characters, without spaces.")
    return token or None
