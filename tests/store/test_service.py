import json
import signal
import subprocess
import sys
from functools import partial

import httpx
import jsonschema
import pytest


def get(url, method="GET", **options):
    return httpx.request(method, url, trust_env=False, **options)


@pytest.fixture
def service(file_store, serving):
    file_store.record(file_store.verdict("non_compliant", "stale"))
    return serving(file_store)[0]


def test_the_service_and_the_command_line_give_the_same_answers(store, serving, run):
    verdict = store.verdict("non_compliant", "stale é", figures={"pages": 3, "share": 0.5})
    store.record(verdict, commit="ab" * 20, run_id="7")
    url, _ = serving(store)
    for route, command in [("evaluations", ["list"]), ("evaluations/1", ["show", 1])]:
        for output in ("text", "json"):
            direct = run("evaluations", *command, "--store", store.url, "--format", output)
            assert run("evaluations", *command, "--store", f"{url}/", "--format", output) == direct
        assert get(f"{url}/{route}").json() == json.loads(direct.out)


@pytest.mark.parametrize(
    ("target", "status", "explanation"),
    [
        ("evaluations/2", 404, "There is no evaluation 2."),
        (f"evaluations/{10**30}", 404, "There is no evaluation"),
        ("evaluation", 404, "The routes are /evaluations"),
        ("evaluations/first", 422, "a whole number"),
        ("evaluations?status=bad", 422, "one of compliant, non_compliant, errored"),
        ("evaluations?limit=501", 422, "from 1 to 500"),
        ("evaluations?limit=many", 422, "from 1 to 500"),
        ("evaluations?status=null", 422, "one of compliant"),
        (f"evaluations?offset={10**30}", 422, "from 0 to"),
        ("evaluations?staus=errored", 422, "Did you mean `status`?"),
        ("evaluations?unit=a&unit=b", 422, "more than once"),
    ],
)
def test_refusals_explain(service, target, status, explanation):
    response = get(f"{service}/{target}")
    assert response.status_code == status
    assert explanation in response.json()["detail"]


def test_a_unit_called_null_is_a_name_like_any_other(service):
    assert get(f"{service}/evaluations?unit=null").json() == {"items": [], "total": 0}


def test_nothing_can_be_written(service):
    for method in ("POST", "PUT", "PATCH", "DELETE"):
        for route in ("evaluations", "evaluations/1"):
            assert get(f"{service}/{route}", method).status_code == 405


def test_openapi_describes_the_real_answers(service):
    spec = get(f"{service}/openapi.json").json()
    assert list(spec["paths"]) == ["/evaluations", "/evaluations/{id}"]
    filters = {p["name"]: p["schema"] for p in spec["paths"]["/evaluations"]["get"]["parameters"]}
    assert filters["limit"] == {"type": "integer", "minimum": 1, "maximum": 500, "default": 50}
    assert "non_compliant" in filters["status"]["enum"]
    for path, target in [
        ("/evaluations", "/evaluations"),
        ("/evaluations", "/evaluations?limit=0"),
        ("/evaluations/{id}", "/evaluations/1"),
        ("/evaluations/{id}", "/evaluations/2"),
    ]:
        response = get(service + target)
        described = spec["paths"][path]["get"]["responses"][str(response.status_code)]
        schema = described["content"]["application/json"]["schema"]
        schema = {**schema, "components": spec["components"]}
        jsonschema.validate(response.json(), schema)
        assert not jsonschema.Draft202012Validator(schema).is_valid({})


def test_with_a_token_every_request_needs_it(file_store, serving):
    url, log = serving(file_store, token="s3cret")
    for target in ("evaluations?token=s3cret", "evaluations/1", "openapi.json", "other"):
        for offered in (b"", b"Bearer", b"Bearer s3cre", b"Basic s3cret", b"Bearer \xe9"):
            response = get(f"{url}/{target}", headers={"Authorization": offered})
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert get(f"{url}/evaluations", headers={"Authorization": "Bearer s3cret"}).status_code == 200
    assert "s3cret" not in "".join(log)


def test_the_command_line_sends_the_token(file_store, serving, run, monkeypatch):
    url, _ = serving(file_store, token="s3cret")
    refused = run("evaluations", "list", "--store", url)
    assert refused.code == 2
    assert "401 Unauthorized. Set SYSTEM_MODEL_TOKEN" in refused.err
    monkeypatch.setenv("SYSTEM_MODEL_TOKEN", "s3cret\n")
    assert run("evaluations", "list", "--store", url).code == 0


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "127.0.0.1.invalid"])
def test_any_address_but_loopback_needs_a_token(file_store, run, monkeypatch, host):
    monkeypatch.setenv("SYSTEM_MODEL_TOKEN", " ")
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it listened"))
    result = run("serve", "--store", file_store.url, "--host", host)
    assert result.code == 2
    assert "needs a token" in result.err


def test_without_a_token_only_loopback_names_are_served(service):
    expected = {"localhost:80": 200, "[::1]:80": 200, "[::1]": 200, "pages.invalid": 403}
    for host, status in expected.items():
        assert get(f"{service}/evaluations", headers={"Host": host}).status_code == status


def test_a_port_in_use_is_an_error(file_store, service, run):
    result = run("serve", "--store", file_store.url, "--port", service.rpartition(":")[2])
    assert result.code == 2
    assert "Choose another --host or --port" in result.err


def test_a_wrong_url_is_told_from_a_wrong_id(service, run):
    assert "there is no evaluation 2" in run("evaluations", "show", 2, "--store", service).err
    assert "Check the URL" in run("evaluations", "show", 1, "--store", f"{service}/api").err


def test_a_store_that_a_newer_release_migrates_meanwhile_is_a_503(store, serving):
    url, log = serving(store)
    store.sql("UPDATE alembic_version SET version_num = '99'")
    assert get(f"{url}/evaluations").status_code == 503
    assert "newer release" in log[0]


def test_serve_logs_a_line_per_request_and_ends_quietly(file_store):
    command = [sys.executable, "-m", "extractor", "serve", "--store", file_store.url, "--port", "0"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            url = process.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            get(f"{url}/evaluations?unit=a%0Ab")
            get(f"{url}/evaluations/9")
        finally:
            process.send_signal(signal.SIGINT)
        lines = [line.split()[1:5] for line in process.stderr]
    assert lines == [
        ["127.0.0.1", "GET", r"/evaluations?unit=a\nb", "200"],
        ["127.0.0.1", "GET", "/evaluations/9", "404"],
    ]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("route", "status"), [("evaluations", 200), ("evaluations/1", 200), ("evaluations/9", 404)]
)
def test_head_answers_as_get_does_without_a_body(service, route, status):
    head, full = get(f"{service}/{route}", "HEAD"), get(f"{service}/{route}")
    assert (head.status_code, head.content) == (status, b"")
    assert head.headers["content-length"] == full.headers["content-length"]
