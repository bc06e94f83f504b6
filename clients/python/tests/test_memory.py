"""The memory tool, inside Anthropic's tool runner, with a model that follows a script."""

import json

import anthropic
import httpx2
import pytest

from bothy.anthropic import AsyncMemoryTool, MemoryTool

NOTES = "Ann likes tea.\n\nBo likes coffee.\n"
REQUEST = {"model": "scripted", "max_tokens": 100, "messages": [{"role": "user", "content": "Go"}]}


def scripted(steps, results):
    """Answers as the Messages API does. Each step is a command, or something that another writer does in between."""

    def answer(request):
        last = json.loads(request.content)["messages"][-1]["content"]
        if isinstance(last, list):
            results.append(("error: " if last[0].get("is_error") else "") + last[0]["content"])
        while steps and callable(steps[0]):
            steps.pop(0)()
        content = {"type": "tool_use", "id": f"call{len(steps)}", "name": "memory", "input": steps.pop(0)} if steps else {"type": "text", "text": "Done"}
        stop = "tool_use" if "id" in content else "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        return httpx2.Response(200, json={"id": "m", "type": "message", "role": "assistant", "model": "scripted", "content": [content], "stop_reason": stop, "usage": usage})

    return httpx2.MockTransport(answer)


def run(tool, *steps):
    results = []
    client = anthropic.Anthropic(api_key="none", base_url="http://model.test", http_client=httpx2.Client(transport=scripted(list(steps), results)))
    client.beta.messages.tool_runner(tools=[tool], **REQUEST).until_done()
    return results


def do(command, path="/memories/notes.md", **more):
    return {"command": command, "path": path, **more}


@pytest.fixture
def brain(admin, project):
    admin.create_repo(project, "brain", kind="knowledge")
    return admin.repo(project, "brain")


@pytest.fixture
def tool(agent, brain):
    return MemoryTool(agent.repo(brain.project, "brain"))


def test_every_command(tool, brain):
    results = run(
        tool,
        do("view", "/memories"),
        do("create", file_text=NOTES),
        do("str_replace", old_str="tea", new_str="milk"),
        do("insert", insert_line=1, insert_text="She is new."),
        {"command": "rename", "old_path": "/memories/notes.md", "new_path": "/memories/people/team/notes.md"},
        do("view", "/memories/"),
        do("view", "/memories/people/team/notes.md", view_range=[1, 2]),
        do("delete", "/memories/people"),
    )
    assert not any(result.startswith("error") for result in results), results
    assert results[0] == "/memories is empty."
    assert results[5].splitlines()[1:] == ["46\t/memories/people/team/"]
    assert results[6].splitlines()[1:] == ["     1\tAnn likes milk.", "     2\tShe is new."]
    assert [item.agent for item in brain.history(run="night-1")] == ["analyst"] * 5
    assert list(brain.diff(0)) == []


def test_a_line_number_means_the_line_that_the_model_saw(tool, brain):
    brain.write("notes.md", NOTES)
    results = run(
        tool,
        do("insert", insert_line=3, insert_text="Unseen.\n"),
        do("view"),
        lambda: brain.edit("notes.md", "Ann", "Drinks:\n\nAnn"),
        do("insert", insert_line=3, insert_text="\nCy likes water.\n"),
        do("insert", insert_line=5, insert_text="\nDi likes juice.\n"),
        do("view", view_range=[1, 3]),
        do("insert", insert_line=3, insert_text="Which line 3?\n"),
    )
    assert results[0].startswith("error: View")
    assert "someone else's change" in results[2]
    assert brain.read("notes.md").text == "Drinks:\n\n" + NOTES + "\nCy likes water.\n\nDi likes juice.\n"


def test_nothing_is_overwritten(tool, brain):
    brain.write("notes.md", NOTES)
    brain.write("other.md", "Other.\n")
    results = run(
        tool,
        do("create", file_text="Mine.\n"),
        do("view"),
        lambda: brain.edit("notes.md", "Ann likes", "Ann hates"),
        do("str_replace", old_str="tea", new_str="milk"),
        do("delete"),
        {"command": "rename", "old_path": "/memories/other.md", "new_path": "/memories/notes.md"},
    )
    assert [result.startswith("error") for result in results] == [True, False, True, True, True]
    assert "Ann hates tea." in results[2]
    assert brain.read("notes.md").text == NOTES.replace("Ann likes", "Ann hates")


def test_a_folder_confines_the_model(agent, brain):
    brain.write("secret.md", "Secret.\n")
    tool = MemoryTool(agent.repo(brain.project, "brain"), "users/ann")
    outside = [do("view", path) for path in ("/memories/../../secret.md", "/secret.md", "/memoriesx/a", "/memories/secret.md")]
    results = run(tool, do("view", "/memories"), *outside, do("delete", "/memories"), do("create", file_text=NOTES), do("view", "/memories"))
    assert [result.startswith("error") for result in results] == [False, True, True, True, True, True, False, False]
    assert results[-1].splitlines()[1:] == ["33\t/memories/notes.md"]
    assert brain.read("users/ann/notes.md").text == NOTES


@pytest.mark.anyio
async def test_async(brain):
    results = []
    transport = scripted([do("create", file_text=NOTES), do("str_replace", old_str="likes", new_str="x")], results)
    client = anthropic.AsyncAnthropic(api_key="none", base_url="http://model.test", http_client=httpx2.AsyncClient(transport=transport))
    await client.beta.messages.tool_runner(tools=[AsyncMemoryTool(brain)], **REQUEST).until_done()
    assert results[0] == "Saved /memories/notes.md." and "more than once" in results[1]
    assert brain.read("notes.md").text == NOTES
