// The TypeScript driver of the scenarios in tests/sdks, whose README describes the protocol.
import { createInterface } from "node:readline";
import { inspect } from "node:util";

import {
  Client,
  ConflictError,
  ContentMismatchError,
  type models,
  OutcomeUnknownError,
  APIError,
  type Repo,
  UnreachableError,
} from "bothy";

/** Each operation gets only the arguments that it needs. */
interface Args {
  path: string;
  file: string;
  text?: string;
  base64: string;
  version?: number;
  base?: number;
  key?: string;
  reads?: string[];
  changes: models.Change[];
  page_size: number;
  query: string;
  after?: number;
  count: number;
  run: string;
  name: string;
  agent: string;
  id: string;
}

interface Order {
  url: string;
  token: string;
  patience_ms: number;
  project: string;
  repo: string;
  op: keyof typeof operations;
  args: Args;
}

const operations = {
  async read(repo, { path, version }) {
    const file = await repo.read(path, { version });
    return { base64: Buffer.from(file.bytes).toString("base64"), version: file.version };
  },
  async read_text(repo, { path }) {
    const { text, version } = await repo.read(path);
    return { text, version };
  },
  write: (repo, { path, text, base64, base, key }) =>
    repo.write(path, text ?? Buffer.from(base64, "base64"), { base, key }),
  submit: (repo, { changes, base, reads, key }) => repo.submit(changes, { base, reads, key }),
  upload: (repo, { path, file, base }) => repo.upload(path, file, { base }),
  download: (repo, { path, file }) => repo.download(path, file),
  list: async (repo, { page_size }) => ({
    items: await repo.tree("", { recursive: true, limit: page_size }).toArray(),
  }),
  history: async (repo, { page_size }) => ({ items: await repo.history({ limit: page_size }).toArray() }),
  search: async (repo, { query, page_size }) => ({ items: await repo.search(query, { limit: page_size }).toArray() }),
  async events(repo, { after, count }) {
    const items = [];
    for await (const event of repo.events({ after })) {
      if (items.push(event) === count) break;
    }
    return { items };
  },
  wait_parsed: async (repo, { path }) => ({ items: await repo.waitParsed(path) }),
  parsed_text: async (repo, { path }) => ({ text: (await repo.parsedText(path)).text }),
  cells: async (repo, { path }) => ({ items: await repo.cells(path).toArray() }),
  undo: (repo, { run }) => repo.undo(run),
  create_tag: (repo, { name }) => repo.tag(name),
  create_token: (repo, { agent, run }, client) => client.createToken(repo.project, agent, { run }),
  revoke_token: (repo, { id }, client) => client.revokeToken(repo.project, id).then(() => ({})),
} satisfies Record<string, (repo: Repo, args: Args, client: Client) => Promise<object>>;

function classify(error: unknown): object {
  if (error instanceof APIError) {
    const conflicts = error instanceof ConflictError ? error.conflicts : [];
    return { kind: "problem", status: error.status, code: error.code, conflicts };
  }
  if (error instanceof OutcomeUnknownError) return { kind: "outcome_unknown", key: error.key };
  if (error instanceof UnreachableError) return { kind: "unreachable" };
  return { kind: error instanceof ContentMismatchError ? "mismatch" : "other" };
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line) as Order;
  try {
    const client = new Client({ url: order.url, token: order.token, patienceMs: order.patience_ms });
    const result = await operations[order.op](client.repo(order.project, order.repo), order.args, client);
    console.log(JSON.stringify({ result }));
  } catch (error) {
    const message = inspect(error, { depth: Infinity, showHidden: true });
    console.log(JSON.stringify({ error: { ...classify(error), message } }));
  }
}
