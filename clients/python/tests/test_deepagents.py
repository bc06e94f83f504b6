"""The deepagents backend, inside real agents whose model follows a script."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from deepagents import create_deep_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from bothy.deepagents import BothyBackend

PLAN = "Launch in May.\n\nThe budget is 10.\n\nAnn leads.\n"


class Scripted(BaseChatModel):
    """Each step is a tool call, or something that another writer does in between. The first message names the script."""

    scripts: dict[str, list]

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        steps = self.scripts[next(message.text for message in messages if message.type == "human")]
        while steps and isinstance(steps[0], Callable):
            steps.pop(0)()
        calls = [{"name": name, "args": args, "id": f"call-{len(steps)}"} for name, args in ([steps.pop(0)] if steps else [])]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Done", tool_calls=calls))])


def read(path="/plan.md", **more):
    return "read_file", {"file_path": path, **more}


def write(content, path="/plan.md"):
    return "write_file", {"file_path": path, "content": content}


def edit(old, new, path="/plan.md", **more):
    return "edit_file", {"file_path": path, "old_string": old, "new_string": new, **more}


def results(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


@pytest.fixture
def backend(agent, repo):
    repo.write("plan.md", PLAN)
    return BothyBackend(agent.repo(repo.project))


@pytest.fixture
def run(backend):
    return lambda *steps, **others: results(create_deep_agent(Scripted(scripts={"go": list(steps), **others}), backend=backend).invoke({"messages": "go"}))


def test_writes_merge_with_a_person_and_can_be_undone(run, repo):
    replies = run(read(), lambda: repo.edit("plan.md", "May", "June"), write(PLAN.replace("10", "20")), write(PLAN.replace("10", "30")), edit("Ann", "Bo"))
    assert [reply.status for reply in replies] == ["success"] * 4
    assert repo.read("plan.md").text == "Launch in June.\n\nThe budget is 30.\n\nBo leads.\n"
    repo.undo("night-1")
    assert repo.read("plan.md").text == PLAN.replace("May", "June")


def test_a_conflict_changes_nothing_until_the_model_reads_again(run, repo):
    replies = run(read(), lambda: repo.edit("plan.md", "Launch", "Cancel"), edit("May", "July"), edit("May", "July"), read(limit=1), edit("May", "July"))
    assert [reply.status for reply in replies] == ["success", "error", "error", "success", "success"]
    assert "Cancel in May." in replies[1].text
    assert repo.read("plan.md").text.startswith("Cancel in July.")


def test_neither_an_edit_nor_a_search_counts_as_a_read(run, repo):
    replies = run(("grep", {"pattern": "budget", "output_mode": "content"}), edit("10", "20"), write("Mine.\n"))
    assert "3: The budget is 10." in replies[0].text
    assert "have not read it" in replies[2].text
    assert repo.read("plan.md").text == PLAN.replace("10", "20")


def test_reading_in_parts_does_not_take_back_a_change_to_an_earlier_part(run, repo):
    run(read(limit=2), lambda: repo.edit("plan.md", "May", "June"), read(offset=2), write(PLAN.replace("10", "20")))
    assert repo.read("plan.md").text == PLAN.replace("May", "June").replace("10", "20")


def test_edits_at_once_all_land(backend, repo):
    backend.read("/plan.md")
    with ThreadPoolExecutor() as pool:
        list(pool.map(backend.edit, ["/plan.md"] * 3, ["May", "10", "Ann"], ["June", "20", "Bo"]))
    assert repo.read("plan.md").text == "Launch in June.\n\nThe budget is 20.\n\nBo leads.\n"


def test_a_subagent_has_its_own_view(run, repo):
    delegate = "task", {"description": "help", "subagent_type": "general-purpose"}
    run(read(), delegate, write(PLAN.replace("10", "20")), help=[read(), edit("May", "June")])
    assert repo.read("plan.md").text == PLAN.replace("May", "June").replace("10", "20")


@pytest.mark.anyio
@pytest.mark.parametrize("has_threads", [False, True])
async def test_conversations_of_one_agent_have_their_own_views(backend, repo, has_threads):
    model = Scripted(scripts={"first": [read()], "second": [read(), edit("May", "June")]})
    graph = create_deep_agent(model, backend=backend)

    def config(name):
        return {"configurable": {"thread_id": name}} if has_threads else {}

    first = await graph.ainvoke({"messages": "first"}, config("first"))
    await graph.ainvoke({"messages": "second"}, config("second"))
    model.scripts["first"] = [write(PLAN.replace("10", "20"))]
    await graph.ainvoke({"messages": [*first["messages"], ("user", "Go on")]}, config("first"))
    assert repo.read("plan.md").text == PLAN.replace("May", "June").replace("10", "20")


def test_long_tool_results_stay_out_of_the_repository(backend, repo):
    def fetch() -> str:
        """Returns a long, private text."""
        return "private\n" * 30_000

    head = repo.head().version
    model = Scripted(scripts={"go": [("fetch", {}), read("/large_tool_results/call-1", limit=1)]})
    replies = results(create_deep_agent(model, tools=[fetch], backend=backend).invoke({"messages": "go"}))
    assert "private" in replies[1].text and replies[1].status == "success"
    assert repo.head().version == head


def test_a_document_is_read_as_text_and_never_replaced_by_it(run, repo):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Revenue", 4287])
    book.save(saved)
    repo.write("q3.xlsx", saved.getvalue())
    replies = run(read("/q3.xlsx"), write("Revenue | 1", "/q3.xlsx"), edit("4287", "1", "/q3.xlsx"))
    assert "4287" in replies[0].text
    assert all("not a text format" in reply.text for reply in replies[1:])
    assert repo.read("q3.xlsx").data == saved.getvalue()


def test_line_ends_stay(backend, repo):
    repo.write("w.txt", "a\r\nb\r\nb\r\n")
    assert "more than once" in backend.edit("/w.txt", "b", "c").error
    assert backend.edit("/w.txt", "a\nb", "x\ny\nz").occurrences == 1
    assert backend.read("/w.txt").file_data["content"] == "x\ny\nz\nb\n"
    backend.write("/w.txt", "x\ny\n")
    assert repo.read("w.txt").text == "x\r\ny\r\n"


def test_a_part_is_not_enough_to_replace_a_file_that_has_changed(backend, repo):
    backend.read("/plan.md")
    repo.write("plan.md", PLAN.replace("May", "June").replace("Ann", "Bo"), base=repo.head().version)
    assert backend.write("/plan.md", PLAN.replace("May", "July")).error
    backend.read("/plan.md", limit=1)
    assert backend.edit("/plan.md", "June", "July").error is None
    assert "Read it whole" in backend.write("/plan.md", PLAN.replace("May", "July")).error

    backend.read("/plan.md")
    repo.append("plan.md", "\nBo pays.\n")
    backend.read("/plan.md", offset=5)
    assert "Read it whole" in backend.edit("/plan.md", "Bo", "Cy", replace_all=True).error
    assert backend.edit("/plan.md", "pays", "signs").error is None
    assert "Read it whole" in backend.write("/plan.md", PLAN).error


def test_listing_and_searching(backend, repo):
    assert [reply.error for reply in backend.upload_files([("/src/a.py", b"x = f(1.5) # a+b\n"), ("/src/b.txt", b"f(1x5)\nf(1.5)\n"), ("/../c", b"")])] == [
        None,
        None,
        "invalid_path",
    ]
    assert [(entry["path"], entry["is_dir"]) for entry in backend.ls("/").entries if "/." not in entry["path"]] == [("/plan.md", False), ("/src/", True)]
    assert [entry["path"] for entry in backend.glob("*.{py,md}").matches] == ["/plan.md", "/src/a.py"]
    assert [(match["path"], match["line"]) for match in backend.grep("f(1.5)").matches] == [("/src/a.py", 1), ("/src/b.txt", 2)]
    assert len(backend.grep(") # a+b", "/src", "*.py").matches) == 1
    assert [backend.grep("f(1.5)", max_count=count).truncated for count in (1, 2)] == [True, False]
    assert [reply.error for reply in backend.download_files(["/src", "/none", "/src/a.py"])] == ["is_directory", "file_not_found", None]

    repo.write("broken.pdf", b"%PDF-1.4\0")
    assert "/broken.pdf" in backend.grep("absent").error
    assert backend.grep("absent", glob="*.py").error is None

    repo.append("src/b.txt", "theirs\n")
    assert "Nothing was written" in backend.delete("/src").error
    backend.read("/src/b.txt")
    assert backend.delete("/src").error is None
    assert backend.ls("/src").error
