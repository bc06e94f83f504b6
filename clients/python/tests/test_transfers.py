"""Large files, against a real server and through a transport that damages what goes through signed links."""

import hashlib
import io
import logging
import os
import random
import subprocess
import tracemalloc

import httpx2
import pytest

import bothy
from bothy import changes

DATA = random.Random(1).randbytes(3 << 20)


class Links(httpx2.HTTPTransport):
    """Passes each of the first requests to a signed link through one of `faults`."""

    def __init__(self, *faults):
        super().__init__()
        self.faults = list(faults)
        self.requests = []

    def handle_request(self, request):
        if request.url.path.startswith("/api/"):
            return super().handle_request(request)
        self.requests.append(request)
        return self.faults.pop(0)(request, super().handle_request) if self.faults else super().handle_request(request)


def cut(request, send):
    def start():
        yield reply.read()[:100_000]
        raise httpx2.ReadError("reset")

    reply = send(request)
    return httpx2.Response(reply.status_code, content=start())


def ignore_range(request, send):
    del request.headers["Range"]
    return send(request)


def expire(request, send):
    return httpx2.Response(403)


def through(links, repo):
    return bothy.Client(transport=links).repo(repo.project)


def test_a_download_resumes_and_its_link_gets_no_token_and_reaches_no_log(repo, caplog):
    caplog.set_level(logging.INFO)
    links = Links(expire)
    through(links, repo).write("a.bin", DATA)
    links.faults = [cut, expire, cut, ignore_range]
    assert through(links, repo).read("a.bin").data == DATA
    assert [request.headers.get("Range") for request in links.requests[2:5]] == [None, "bytes=100000-", "bytes=100000-"]
    assert "HTTP Request" in caplog.text
    for request in links.requests:
        assert "Authorization" not in request.headers
        assert request.url.query.decode() not in caplog.text


@pytest.mark.parametrize("damaged", [DATA[:-1], DATA + b"!", DATA[:-1] + b"!", b""], ids=["short", "long", "changed", "empty"])
def test_a_damaged_download_leaves_the_destination_as_it_was(repo, tmp_path, damaged):
    repo.write("a.bin", DATA)
    destination = tmp_path / "a.bin"
    destination.write_text("before")
    with pytest.raises(bothy.ContentMismatchError):
        through(Links(lambda *_: httpx2.Response(200, content=damaged)), repo).download("a.bin", destination)
    assert (os.listdir(tmp_path), destination.read_text()) == (["a.bin"], "before")


def test_a_store_that_refuses_every_link_is_given_up_on(repo):
    links = Links(*[expire] * 9)
    with pytest.raises(bothy.UnreachableError, match="403"):
        through(links, repo).write("a.bin", DATA)
    assert (len(links.requests), repo.head().version) == (3, 0)


def test_a_file_that_changes_during_its_upload_does_not_land(repo, tmp_path):
    source = tmp_path / "a.bin"
    source.write_bytes(DATA)

    def change_it(request, send):
        source.write_bytes(DATA[::-1])
        return send(request)

    with pytest.raises(bothy.ContentMismatchError):
        through(Links(change_it), repo).upload("a.bin", source)
    assert repo.head().version == 0


def test_pipes_and_open_files_are_sources_and_land_together(repo, tmp_path):
    (tmp_path / "a.bin").write_bytes(DATA)
    rest = io.BytesIO(b"skip" + DATA[::-1])
    rest.seek(4)
    with subprocess.Popen(["cat", tmp_path / "a.bin"], stdout=subprocess.PIPE) as cat:
        result = repo.submit([repo.stage("a.bin", cat.stdout), repo.stage("b.bin", rest), changes.put("index.md", "Two files.\n")])
    copy = io.BytesIO()
    assert repo.download("a.bin", copy) == result.version == 1
    assert (copy.getvalue(), repo.read("b.bin").data) == (DATA, DATA[::-1])

    links = Links()
    through(links, repo).write("again.bin", DATA)
    assert links.requests == []
    for wrong in [io.StringIO("text"), b"bytes"]:
        with pytest.raises(TypeError, match='"rb"'):
            repo.upload("c.md", wrong)


def test_an_open_file_can_be_sent_again_and_is_never_sent_empty_by_mistake(repo):
    file = io.BytesIO()
    file.write(b"Just written.")
    with pytest.raises(ValueError, match="seek"):
        repo.upload("a.md", file)
    file.seek(0)
    assert [repo.upload("a.md", file, key="once").version for _ in range(2)] == [1, 1]
    assert repo.read("a.md").text == "Just written."


def test_long_text_still_merges(repo):
    lines = "".join(f"Line {number:0400}.\n" for number in range(12_000))
    repo.write("long.txt", lines[:4070])
    base = repo.write("long.txt", lines, base=1).version
    repo.append("long.txt", "Theirs.\n")
    assert repo.write("long.txt", "Mine.\n" + lines, base=base).merged == ["long.txt"]


def test_a_knowledge_repository_refuses_a_large_file(admin, project):
    admin.create_repo(project, "brain", kind="knowledge")
    with pytest.raises(bothy.ContractViolationError, match="a.bin"):
        admin.repo(project, "brain").write("a.bin", DATA)


def test_a_large_file_is_never_in_memory(repo, tmp_path):
    source, copy = tmp_path / "source", tmp_path / "copy"
    source.write_bytes(DATA * 16)
    repo.write("warm.bin", DATA)
    tracemalloc.start()
    try:
        repo.upload("a.bin", source)
        repo.download("a.bin", copy)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 << 20
    assert hashlib.sha256(copy.read_bytes()).hexdigest() == next(repo.tree("a.bin")).sha256 == hashlib.sha256(DATA * 16).hexdigest()
