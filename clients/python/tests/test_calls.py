"""The rules for retries and replies, against a scripted server and a clock that only pauses move."""

import itertools
import json
import re
import ssl
import time
import traceback
from pathlib import Path

import httpx2
import pytest
import yaml

import bothy
from bothy import models, operations

TOKEN = "a-token-for-tests"
WRITTEN = {"version": 1, "commit": "c", "tree": "t", "changed": True, "merged": []}
PROJECT = {"id": "1", "name": "acme", "role": "owner", "created_at": "2026-01-01T00:00:00Z"}
LOST = httpx2.ReadError("reset")
REFUSED = httpx2.ConnectError("refused")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    pauses = []
    for module in ["session", "history", "documents"]:
        monkeypatch.setattr(f"bothy._sync.{module}.sleep", pauses.append)
    monkeypatch.setattr(time, "monotonic", lambda: sum(pauses))
    return pauses


def problem(status, code, **headers):
    return httpx2.Response(status, json={"status": status, "title": "", "code": code, "detail": code, "hint": ""}, headers=headers)


def scripted(*steps, **options):
    """Returns a client and the requests that it sends. The last step answers all further requests."""
    requests = []

    def answer(request):
        step = steps[min(len(requests), len(steps) - 1)]
        requests.append(request)
        if isinstance(step, Exception):
            raise step
        return httpx2.Response(200, json=step) if isinstance(step, dict) else step

    return bothy.Client("http://127.0.0.1:7420", TOKEN, transport=httpx2.MockTransport(answer), **options), requests


def test_a_write_is_resent_with_its_key_and_its_body(pauses):
    cut_off = httpx2.Response(200, content=b'{"version": 1', headers={"Content-Type": "application/json"})
    client, requests = scripted(LOST, problem(429, "overloaded", **{"Retry-After": "3"}), httpx2.Response(502), problem(503, "outcome_unknown"), cut_off, WRITTEN)
    assert client.repo("acme").append("log.md", "x").version == 1
    assert len(requests) == 6 and len({(request.headers["Idempotency-Key"], request.content) for request in requests}) == 1
    assert pauses[1] >= 3


@pytest.mark.parametrize(
    ("steps", "error", "seconds"),
    [
        ([problem(429, "overloaded")], bothy.OverloadedError, 30),
        ([problem(429, "overloaded", **{"Retry-After": "3600"})], bothy.OverloadedError, 0),
        ([problem(503, "unavailable")], bothy.UnavailableError, 10),
        ([REFUSED], bothy.UnreachableError, 1.5),
        ([LOST], bothy.OutcomeUnknownError, 10),
        ([httpx2.Response(504)], bothy.OutcomeUnknownError, 10),
        ([LOST, REFUSED], bothy.OutcomeUnknownError, 1.5),
        ([LOST, problem(401, "unauthorized")], bothy.OutcomeUnknownError, 0.05),
        ([LOST, problem(409, "conflict")], bothy.ConflictError, 0.05),
        ([problem(500, "internal")], bothy.OutcomeUnknownError, 0),
        ([problem(418, "from_a_newer_server")], bothy.APIError, 0),
        ([httpx2.Response(413, text="<html>")], bothy.TooLargeError, 0),
        ([httpx2.Response(200, text="<html>")], bothy.UnreachableError, 0),
        ([httpx2.Response(307, headers={"Location": "http://127.0.0.1:7421/"})], bothy.UnreachableError, 0),
    ],
)
def test_how_a_failed_write_ends(pauses, steps, error, seconds):
    client, requests = scripted(*steps)
    with pytest.raises(bothy.BothyError) as caught:
        client.repo("acme").append("log.md", "x")
    assert type(caught.value) is error
    assert seconds / 4 <= sum(pauses) <= seconds
    assert {request.url.port for request in requests} == {7420}
    assert getattr(caught.value, "key", None) == (requests[0].headers["Idempotency-Key"] if error is bothy.OutcomeUnknownError else None)
    assert TOKEN not in "".join(traceback.format_exception(caught.value)) + repr(caught.value)


def test_a_write_without_a_key_is_resent_only_if_it_cannot_have_landed():
    client, requests = scripted(REFUSED, problem(429, "overloaded"), problem(503, "unavailable"), LOST, PROJECT)
    with pytest.raises(bothy.OutcomeUnknownError) as caught:
        client.create_project("acme")
    assert (len(requests), caught.value.key) == (4, None)


def test_reads_and_dry_runs_leave_nothing_in_doubt():
    repo = scripted(LOST)[0].repo("acme")
    for read in [repo.head, lambda: repo.undo("night-1", dry_run=True)]:
        with pytest.raises(bothy.UnreachableError):
            read()


def test_no_patience_and_an_untrusted_certificate_get_one_attempt():
    untrusted = httpx2.ConnectError("untrusted")
    untrusted.__cause__ = ssl.SSLCertVerificationError()
    for client, requests in [scripted(LOST, patience=0), scripted(untrusted)]:
        with pytest.raises(bothy.UnreachableError):
            client.me()
        assert len(requests) == 1


def event(version):
    item = {"version": version, "commit": "c", "user": "u", "time": "2026-01-01T00:00:00Z", "message": "a\u2028b\x85é", "changes": [], "retained": True}
    return f"id: {version}\ndata: {json.dumps(item, ensure_ascii=False)}\n\n"


def stream(text):
    return httpx2.Response(200, content=(bytes([byte]) for byte in text.encode()), headers={"Bothy-Version": "9"})


def test_events_survive_outages_and_refuse_a_gap():
    outage = [REFUSED] * 40 + [problem(500, "internal")]
    client, requests = scripted(stream(": hello\n\n" + event(1) + event(2)[:-1]), *outage, stream(event(1) + event(2) + "id: 4\r\n\r\n"), stream(event(5) + event(7)))
    events = client.repo("acme").events(0)
    assert [(item.version, item.message) for item in itertools.islice(events, 3)] == [(version, "a\u2028b\x85é") for version in (1, 2, 5)]
    assert [request.headers["Last-Event-ID"] for request in requests[-2:]] == ["1", "4"]
    with pytest.raises(bothy.BothyError, match="skip from version 5 to 7"):
        next(events)


def test_ask_gives_its_answer_or_its_error():
    usage = dict.fromkeys(models.AskUsage.model_fields, 1)
    answer = {"answer": "Yes.", "answered": True, "citations": [], "version": 9, "unread": {"count": 0, "items": []}, "usage": usage}
    progress = 'event: progress\ndata: {"step": "read"}\n\n'
    failed = f"event: error\ndata: {problem(502, 'model_failed').text}\n\n"
    repo = scripted(stream(f"{progress}event: answer\ndata: {json.dumps(answer)}\n\n"), stream(failed), stream(progress))[0].repo("acme")
    assert repo.ask("Is it?").answer == "Yes."
    for error, message in [(bothy.APIError, "model_failed"), (bothy.UnreachableError, "ended before the answer")]:
        with pytest.raises(error, match=message):
            repo.ask("Is it?")


def test_waiting_covers_ocr_and_every_page_and_ends_at_its_timeout():
    def page(path, status, **more):
        return {"items": [{"path": path, "sha256": "", "size": 1, "status": status, "metadata": {}, "ocr": more.pop("ocr", None)}], **more}

    client, _ = scripted(page("a.pdf", "pending"), page("a.pdf", "ready", next="2"), page("b.pdf", "ready", ocr="pending"), page("b.pdf", "failed"), page("c.pdf", "pending"))
    assert [(item.path, item.status) for item in client.repo("acme").wait_parsed()] == [("a.pdf", "ready"), ("b.pdf", "failed")]
    with pytest.raises(TimeoutError, match="c.pdf"):
        client.repo("acme").wait_parsed(timeout=2)


def test_a_newer_server_may_send_more_fields_and_values():
    client, _ = scripted({"items": [{**PROJECT, "role": "auditor", "colour": {"hue": 1}}], "total": 1})
    assert [project.role for project in client.projects()] == ["auditor"]
    with pytest.raises(ValueError, match="reeds"):
        models.Submission(changes=[], reeds=["a.md"])


def test_a_list_that_repeats_its_page_ends():
    with pytest.raises(bothy.BothyError, match="same page"):
        list(scripted({"items": [PROJECT], "next": "1"})[0].projects())


@pytest.mark.parametrize("name", ["", ".", "..", None])
def test_a_name_cannot_lead_to_another_route(name):
    with pytest.raises(ValueError, match="not a name"):
        operations.delete_repo("acme", name)
    assert operations.delete_repo("acme", "../?#").path == "/projects/acme/repos/..%2F%3F%23"


def test_secrets_are_in_no_repr():
    client, _ = scripted({})
    link = f"http://127.0.0.1/?{TOKEN}"
    holders = [
        *[client, client.repo("acme"), vars(client._session), operations.sign_in(models.SignInRequest(token=TOKEN))],
        models.CollectedLogin(token=models.NewToken(id="1", token=TOKEN)),
        models.SetPasswordRequest(password=TOKEN, current_password=TOKEN),
        models.OneTimeLink(id="1", code=TOKEN, url=link, expires_at=PROJECT["created_at"]),
        models.LfsAction(href=link, header={"X": TOKEN}, expires_in=1),
    ]
    assert TOKEN not in " ".join(f"{holder!r} {holder}" for holder in holders)


@pytest.mark.parametrize(
    ("url", "token", "message"),
    [
        (None, TOKEN, "set BOTHY_URL"),
        ("http://127.0.0.1", None, "set BOTHY_TOKEN"),
        (TOKEN, "http://127.0.0.1", "must look like"),
        (f"http://127.0.0.1:{TOKEN}", TOKEN, "must look like"),
        (f"http://me:{TOKEN}@127.0.0.1", TOKEN, "no user name"),
        ("http://127.0.0.1", f"{TOKEN}\nmore", "holds a space"),
    ],
)
def test_bad_settings_are_named_and_not_quoted(monkeypatch, url, token, message):
    monkeypatch.delenv("BOTHY_URL", raising=False)
    monkeypatch.delenv("BOTHY_TOKEN", raising=False)
    with pytest.raises(ValueError, match=message) as caught:
        bothy.Client(url, token)
    assert TOKEN not in "".join(traceback.format_exception(caught.value))


def test_every_operation_of_the_spec_has_a_function():
    spec = yaml.load((Path(__file__).parents[3] / "gen/spec/openapi.yaml").read_bytes(), yaml.CSafeLoader)
    wanted = {operation["operationId"] for item in spec["paths"].values() for operation in item.values() if isinstance(operation, dict)}
    assert set(re.findall(r'return Call\(\s*"(\w+)"', Path(operations.__file__).read_text())) == wanted
    assert bothy._retry._READS | bothy._retry._REPEATABLE <= wanted
