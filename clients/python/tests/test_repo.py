"""The methods of a repository, against a real server. The scenarios in tests/sdks cover what all the SDKs share."""

import asyncio
import datetime
import decimal
import io
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

import bothy
from bothy import changes, models, operations

PLAN = "Launch in May.\n\nThe budget is 10.\n"
REPORT = rb"{\rtf1\ansi Net revenue rose to 4,287.\par}"


@pytest.mark.parametrize("path", ["a b/c d.md", "100%25 %.txt", "#1?x=1&y.txt", "a+b=c;d.txt", "Größe/日本語 🙂.md", "cafe\u0301.md", "line\u2028end.md"])
def test_a_name_and_its_bytes_come_back_unchanged(repo, path):
    for data in ["\ufeffé\r\nneedle".encode(), b"needle\n\xe9\xff", bytes(range(256)), b""]:
        written = repo.write(path, data, base=repo.head().version, message=path)
        assert repo.read(path) == bothy.Content(data, written.version)
        assert [(item.path, item.size) for item in repo.tree(path)] == [(path, len(data))]
        event = next(repo.events(written.version - 1))
        assert event.message == path and path in [change.path for change in event.changes]


def test_a_write_merges_or_conflicts_and_never_overwrites(repo, agent):
    repo.write("plan.md", PLAN)
    plan = repo.read("plan.md")
    agent.repo(repo.project).edit("plan.md", "May", "June")

    with pytest.raises(bothy.ConflictError):
        repo.write("plan.md", "Something else.\n")
    with pytest.raises(bothy.ConflictError):
        repo.delete("plan.md", base=plan.version)
    with pytest.raises(bothy.StaleBaseError) as stale:
        repo.submit([changes.put("other.md", "")], base=plan.version, on_stale="reject")
    assert stale.value.problem.changed_paths == ["plan.md"]
    with pytest.raises(bothy.ConflictError) as caught:
        repo.write("plan.md", plan.text.replace("May", "July"), base=plan.version)
    [place] = pickle.loads(pickle.dumps(caught.value)).conflicts[0].places
    assert (place.mine.strip(), place.theirs.strip(), place.changed_by.agent) == ("Launch in July.", "Launch in June.", "analyst")

    mine = plan.text.replace("10", "20")
    first = repo.write("plan.md", mine, base=plan.version)
    assert (first.merged, repo.read("plan.md").text) == (["plan.md"], "Launch in June.\n\nThe budget is 20.\n")
    repo.write("plan.md", mine.replace("20", "30"), base=first.version, base_text=mine)
    assert repo.read("plan.md").text == "Launch in June.\n\nThe budget is 30.\n"


def test_deleting_a_folder_spares_what_was_added_since(repo):
    base = repo.write("notes/a.md", PLAN).version
    repo.write("notes/b.md", "Added since.")
    with pytest.raises(bothy.ConflictError):
        repo.delete("notes", base=base)


def test_version_zero_is_a_version(repo):
    repo.write("plan.md", PLAN)
    assert "plan.md" not in [item.path for item in repo.tree(version=0)]
    assert next(repo.events(0)).version == 1
    with pytest.raises(bothy.ConflictError):
        repo.write("summary.md", "There is no plan.", base=0, reads=["plan.md"])


def test_a_submit_lands_all_of_its_changes_or_none(repo):
    base = repo.submit(changes.put(name, PLAN) for name in ["a.md", "b.md", "c.md", "source.md"]).version
    work = [changes.edit("a.md", "May", ""), changes.move("b.md", "d/b.md"), changes.delete("c.md"), changes.append("log.md", "- Done\n")]
    assert len(repo.submit(work, base=base, dry_run=True).changes) >= 4
    head = repo.append("source.md", "More.\n").version

    with pytest.raises(bothy.ConflictError) as caught:
        repo.submit(work, base=base, reads=["source.md"])
    assert [(conflict.path, conflict.reason) for conflict in caught.value.conflicts] == [("source.md", "read_changed")]
    assert repo.submit(work, base=head, reads=("source.md",)).version == head + 1
    assert [item.path for item in repo.tree(recursive=True, page_size=1)] == [".gitattributes", ".gitignore", "a.md", "d/b.md", "log.md", "source.md"]


def test_one_path_is_not_taken_for_a_list_of_letters(repo, admin):
    with pytest.raises(ValueError, match="reads"):
        repo.write("a.md", "", base=0, reads="source.md")
    with pytest.raises(ValueError, match="paths"):
        repo.restore(0, "a.md")
    with pytest.raises(ValueError, match="read_paths"):
        admin.create_token(repo.project, "reader", read_paths="files")


def test_a_key_makes_a_write_take_effect_once(repo):
    assert repo.outcome("first").status == "not_landed"
    assert [repo.append("log.md", "- Once\n", key="first").version for _ in range(2)] == [1, 1]
    assert repo.outcome("first").result.version == 1
    call = operations.submit(repo.project, "files", models.Submission(changes=[changes.append("log.md", "- Again\n")]))
    with bothy.Client() as client:
        assert [client.call(call).version for _ in range(2)] == [2, 3]


def test_threads_share_a_client_and_one_of_them_claims_a_task(repo):
    base = repo.write("todo/task.md", PLAN).version

    def claim(worker):
        try:
            return repo.move("todo/task.md", "doing/task.md", base=base, reads=["todo/task.md"], message=f"Worker {worker}").changed
        except bothy.ConflictError:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert [result for result in pool.map(claim, range(8)) if result is not None] == [True]


def test_history_tags_and_taking_changes_back(repo, agent):
    repo.write("plan.md", PLAN)
    assert repo.tag("draft").version == 1
    agent.repo(repo.project).edit("plan.md", "May", "June")
    repo.edit("plan.md", "10", "20")

    assert repo.read("plan.md", version="draft") == repo.read("plan.md", version="v1") == bothy.Content(PLAN.encode(), 1)
    assert [item.version for item in repo.history(run="night-1")] == [2]
    assert list(repo.history(since_time=datetime.datetime.now() + datetime.timedelta(minutes=5))) == []
    assert [(diff.path, diff.added) for diff in repo.diff("draft")] == [("plan.md", 2)]
    assert [line.version for line in repo.blame("plan.md")] == [2, 1, 3]

    preview = repo.undo("night-1", dry_run=True)
    repo.undo("night-1", base=preview.version)
    assert repo.read("plan.md").text == PLAN.replace("10", "20")
    repo.revert(3)
    assert repo.read("plan.md").text == PLAN
    repo.restore(2, ["plan.md"])
    assert repo.read("plan.md").text == PLAN.replace("May", "June")

    repo.delete_tag("draft")
    assert repo.tags() == []
    for name in ["draft", ""]:
        with pytest.raises(bothy.NotFoundError, match="no tag"):
            repo.read("plan.md", version=name)


def test_documents_are_parsed_and_searched(repo):
    repo.submit([changes.put("reports/q3.rtf", REPORT), changes.put("notes.md", "revenue\n" * 3), changes.put("broken.pdf", b"%PDF-1.7\n\0")])
    assert "4,287" in repo.parsed_text("reports/q3.rtf").text
    assert [(item.path, item.status) for item in repo.wait_parsed()] == [("broken.pdf", "failed"), ("reports/q3.rtf", "ready")]

    hits = repo.search("revenue", page_size=1)
    assert [hit.path for hit in hits] == ["notes.md"] * 3 + ["reports/q3.rtf"]
    assert not hits.complete and [document.path for document in hits.unread] == ["broken.pdf"]
    hits = repo.search("REVENUE", "reports", ignore_case=True)
    assert len(list(hits)) == 1 and hits.complete
    assert repo.explore("How did revenue do?", "reports").items[0].path == "reports/q3.rtf"
    with pytest.raises(bothy.APIError) as caught:
        repo.ask("How did revenue do?")
    assert caught.value.code == "no_model"
    for missing in [repo.parsed_text, repo.wait_parsed]:
        with pytest.raises(bothy.NotFoundError):
            missing("reports/q4.rtf")


def test_cells_keep_their_types(repo):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A8"] = "old"
    workbook.save(file)
    repo.write("model.xlsx", file.getvalue())
    cells = repo.cells("model.xlsx")
    assert [(cell.cell, cell.value) for cell in cells.items] == [("A8", "old")]

    values = [0, False, "=1+1", bothy.Formula("=1+1"), decimal.Decimal("2.5"), datetime.datetime(2026, 3, 1, 9, 30), "007", None]
    repo.set_cells("model.xlsx", {f"A{row}": value for row, value in enumerate(values, 1)}, base=cells.version)
    sheet = openpyxl.load_workbook(io.BytesIO(repo.read("model.xlsx").data)).active
    assert [(sheet.cell(row, 1).value, sheet.cell(row, 1).data_type) for row in range(1, 9)] == [
        *[(0, "n"), (False, "b"), ("=1+1", "s"), ("=1+1", "f"), (2.5, "n"), (values[5], "d"), ("007", "s"), (None, "n")]
    ]
    with pytest.raises(ValueError, match="A1 cannot hold nan"):
        repo.set_cells("model.xlsx", {"A1": float("nan")})


def test_a_token_is_limited_and_revoked(admin, repo):
    new = admin.create_token(repo.project, "reader", read_paths=["files/public"])
    limited = bothy.Client(token=new.token).repo(repo.project)
    for path in ["private/a.md", "public/b.md", "private/c.md", "public/d.md"]:
        repo.write(path, PLAN)
    events = limited.events(0)
    assert [event.version for event in itertools.islice(events, 2)] == [2, 4]
    with pytest.raises(bothy.ForbiddenError):
        limited.write("private/e.md", "")
    with pytest.raises(ValueError, match="no limit"):
        admin.create_token(repo.project, "reader", read_paths=[])

    assert [token.id for token in admin.tokens(repo.project)] == [new.id]
    admin.revoke_token(repo.project, new.id)
    with pytest.raises(bothy.UnauthorizedError):
        next(events)


def test_operations_without_a_method_of_their_own(admin, repo):
    member = admin.call(operations.create_user(models.CreateUserRequest(name="u" + repo.project)))
    admin.call(operations.set_member(repo.project, member.name, models.SetMemberRequest(role="reader")))
    assert {each.user: each.role for each in admin.each(operations.list_members(repo.project, limit=1))} == {"admin": "owner", member.name: "reader"}
    assert admin.call(operations.remove_member(repo.project, member.name)) is None

    data = bytes(range(256))
    admin.call(operations.put_file(repo.project, "files", "a.bin", data))
    assert admin.call(operations.get_file(repo.project, "files", "a.bin")) == bothy.Content(data, 1)
    with admin.open(operations.get_snapshot(repo.project, "files")) as reply:
        assert next(reply.iter_bytes()).startswith(b"\x28\xb5\x2f\xfd")
    with pytest.raises(bothy.ContractViolationError) as caught:
        repo.write("A.bin", data)
    assert caught.value.violations[0].rule == "name_collision"


@pytest.mark.anyio
async def test_async_calls_run_together(project):
    async with bothy.AsyncClient() as client:
        repo = client.repo(project)
        events = repo.events(0)
        first = asyncio.ensure_future(anext(events))
        await asyncio.gather(*(repo.append("log.md", f"- Task {number}\n") for number in range(10)))
        assert [(await first).version] + [(await anext(events)).version for _ in range(9)] == list(range(1, 11))
        await events.aclose()
        assert sorted([hit.text async for hit in repo.search("Task")]) == [f"- Task {number}" for number in range(10)]
