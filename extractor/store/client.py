"""Answer queries from a `serve`."""

from typing import TypeVar

import httpx
import msgspec

from extractor.model.evaluations import EvaluationDetail, EvaluationPage, Query, Refusal
from extractor.store.address import TOKEN_VARIABLE, Address, is_loopback
from extractor.store.tables import storable

T = TypeVar("T")
TIMEOUT_SECONDS = 30
_CHECK = "Check the URL, and that `system-model serve` runs there."


class ServiceReader:
    def __init__(self, address: Address, token: str | None) -> None:
        self._address = address
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def page(self, query: Query) -> EvaluationPage:
        given = msgspec.structs.asdict(query).items()
        filters = {name: storable(str(value)) for name, value in given if value is not None}
        return self._decode(self._get("evaluations", filters), EvaluationPage)

    def detail(self, evaluation_id: int) -> EvaluationDetail | None:
        response = self._get(f"evaluations/{evaluation_id}", {})
        if response.status_code == httpx.codes.NOT_FOUND:
            self.page(Query(limit=1))  # Raises if it is the URL that is wrong, not the id.
            return None
        return self._decode(response, EvaluationDetail)

    def _get(self, route: str, filters: dict[str, str]) -> httpx.Response:
        try:
            return httpx.get(
                f"{str(self._address).rstrip('/')}/{route}",
                params=filters,
                headers=self._headers,
                timeout=TIMEOUT_SECONDS,
                trust_env=not is_loopback(self._address.url.host or ""),  # No proxy can reach it.
            )
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise self._address.error(f"the store cannot be reached: {error}", _CHECK) from None

    def _decode(self, response: httpx.Response, record: type[T]) -> T:
        status = f"{response.status_code} {response.reason_phrase}"
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise self._address.error(status, f"Set {TOKEN_VARIABLE} to the token of this `serve`.")
        try:
            if response.is_success:
                return msgspec.json.decode(response.content, type=record)
            cause = f"{status}: {msgspec.json.decode(response.content, type=Refusal).detail}"
        except (msgspec.DecodeError, UnicodeError):
            cause = f"its answer ({status}) is not that of a `serve`"
        raise self._address.error(cause, _CHECK)
