// These tests run the memory tool inside Anthropic's tool runner, against the server in BOTHY_URL, with a model that follows a script.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import Anthropic from "@anthropic-ai/sdk";
import { Client, type Repo } from "bothy";
import { memoryTool } from "bothy/anthropic";

const notes = "Ann likes tea.\n\nBo likes coffee.\n";

/** A step is a command, the commands of one turn, or something that another writer does in between. */
type Step = object | object[] | (() => Promise<unknown>);

async function run(tool: ReturnType<typeof memoryTool>, ...steps: Step[]): Promise<string[]> {
  const results: string[] = [];
  const model: typeof fetch = async (_, request) => {
    const { messages } = JSON.parse(request?.body as string) as { messages: { content: { content: string }[] }[] };
    const last = messages.at(-1)!.content;
    if (Array.isArray(last)) results.push(...last.map((result) => result.content));
    while (typeof steps[0] === "function") await (steps.shift() as () => Promise<unknown>)();
    const calls = [steps.shift() ?? []].flat();
    return Response.json({
      role: "assistant",
      usage: { input_tokens: 1, output_tokens: 1 },
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      content: calls.map((input: object) => ({ type: "tool_use", id: randomUUID(), name: "memory", input })),
    });
  };
  const client = new Anthropic({ apiKey: "none", baseURL: "http://model.test", fetch: model });
  const messages = [{ role: "user" as const, content: "Go" }];
  await client.beta.messages.toolRunner({ model: "scripted", max_tokens: 100, messages, tools: [tool] });
  return results;
}

function command(name: string, more = {}): object {
  return { command: name, path: "/memories/notes.md", ...more };
}

function failures(results: string[]): boolean[] {
  return results.map((result) => result.startsWith("Error"));
}

async function newBrain(): Promise<Repo> {
  const client = new Client();
  const { name } = await client.createProject(`p${randomUUID().slice(0, 8)}`);
  await client.createRepo(name, "brain", { kind: "knowledge" });
  return client.repo(name, "brain");
}

test("every command works", async () => {
  const brain = await newBrain();
  const results = await run(
    memoryTool(brain),
    command("view", { path: "/memories" }),
    command("create", { file_text: notes.replaceAll("\n", "\r\n") }),
    [
      command("str_replace", { old_str: "tea.\n", new_str: "$& milk.\n" }),
      command("insert", { insert_line: 1, insert_text: "She is new." }),
    ],
    command("rename", { old_path: "/memories/notes.md", new_path: "/memories/people/team/notes.md" }),
    command("insert", { path: "/memories/people/team/notes.md", insert_line: 2, insert_text: "Hi.\n" }),
    command("view", { path: "/memories/" }),
    command("view", { path: "/memories/people/team/notes.md", view_range: [1, 3] }),
    command("delete", { path: "/memories/people" }),
  );
  assert.ok(!failures(results).includes(true), results.join("\n"));
  assert.equal(results[0], "/memories is empty.");
  assert.match(results[6]!, /:\n58\t\/memories\/people\/team\/$/);
  assert.deepEqual(results[7]!.split("\n").slice(1), [
    "     1\tAnn likes $& milk.",
    "     2\tShe is new.",
    "     3\tHi.",
  ]);
  assert.deepEqual(await brain.diff({ from: 0 }).toArray(), []);
});

test("a line number means the line that the model saw", async () => {
  const brain = await newBrain();
  await brain.write("notes.md", notes);
  const results = await run(
    memoryTool(brain),
    command("insert", { insert_line: 3, insert_text: "Unseen.\n" }),
    command("view"),
    () => brain.edit("notes.md", "Ann", "Drinks:\n\nAnn"),
    command("view", { view_range: [5, 5] }),
    command("insert", { insert_line: 3, insert_text: "Which line 3?\n" }),
    command("str_replace", { old_str: "coffee", new_str: "cocoa" }),
    command("create", { file_text: `${notes}\nCy likes water.\n` }),
  );
  assert.deepEqual(failures(results), [true, false, false, true, false, false]);
  assert.equal((await brain.read("notes.md")).text, `Drinks:\n\n${notes}\nCy likes water.\n`);
});

test("nothing is overwritten", async () => {
  const brain = await newBrain();
  await brain.write("notes.md", notes);
  const results = await run(
    memoryTool(brain),
    command("create", { file_text: "Mine.\n" }),
    command("view"),
    () => brain.edit("notes.md", "Ann likes", "Ann hates"),
    command("str_replace", { old_str: "tea", new_str: "milk" }),
    command("delete"),
    command("view", { view_range: [3, 3] }),
    command("create", { file_text: notes }),
    command("rename", { old_path: "/memories/notes.md", new_path: "/memories/b.md" }),
    command("create", { path: "/memories/b.md", file_text: "Mine.\n" }),
  );
  assert.deepEqual(failures(results), [true, false, true, true, false, true, false, true]);
  assert.match(results[2]!, /Ann hates tea/);
  assert.equal((await brain.read("b.md")).text, notes.replace("Ann likes", "Ann hates"));
});

test("a folder confines the model", async () => {
  const brain = await newBrain();
  await brain.write("secret.md", "Secret.\n");
  const outside = ["/memories/../../secret.md", "/secret.md", "/memories/secret.md"];
  const results = await run(
    memoryTool(brain, { folder: "users/ann" }),
    ...outside.map((path) => command("view", { path })),
    command("delete", { path: "/memories" }),
    command("create", { file_text: notes }),
  );
  assert.deepEqual(failures(results), [true, true, true, true, false]);
  assert.equal((await brain.read("users/ann/notes.md")).text, notes);
});

test("line ends stay as the file has them, and a document is not overwritten with text", async () => {
  const brain = await newBrain();
  await brain.write("notes.md", "One.\r\nTwo.\r\n");
  await brain.write("plain.pdf", "%PDF-1.4\n");
  await brain.write("mixed.md", "One.\r\nTwo (2).\nThree.\r\n");
  const results = await run(
    memoryTool(brain),
    command("view"),
    command("create", { file_text: "One.\nThree.\n" }),
    command("str_replace", { path: "/memories/mixed.md", old_str: "One.\nTwo (2).\nThree.", new_str: "All." }),
    command("create", { path: "/memories/Deck.POTX", file_text: "Text" }),
    command("insert", { path: "/memories/plain.pdf", insert_line: 0, insert_text: "Text" }),
  );
  assert.deepEqual(failures(results), [false, false, false, true, true]);
  assert.equal((await brain.read("notes.md")).text, "One.\r\nThree.\r\n");
  assert.equal((await brain.read("mixed.md")).text, "All.\r\n");
});
