import { environment } from "#platform";

import { Api, type Inputs } from "./generated/api.js";
import type * as models from "./generated/models.js";
import type { Caller, CallOptions, Options } from "./operation.js";
import { List } from "./pages.js";
import { Repo } from "./repo.js";
import { openFile } from "./transfer.js";
import { Transport } from "./transport.js";

export interface ClientOptions {
  /** The server's address. By default, it is BOTHY_URL. */
  url?: string | undefined;
  /** By default, it is BOTHY_TOKEN. An empty token calls only the routes that need none. */
  token?: string | undefined;
  /** How long a call retries an overloaded server: 30,000 by default. An outage gets a third of that, and 0 turns retries off. */
  patienceMs?: number | undefined;
  /** How long a connection may move no bytes: 30,000 by default. */
  stallMs?: number | undefined;
  fetch?: typeof fetch | undefined;
}

/** Talks to one server with one token. */
export class Client {
  readonly url: string;
  /** Every operation of the REST API, generated from its spec, with the same retries and errors as the other methods. */
  readonly api: Api;
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.url = checkURL(options.url ?? environment("BOTHY_URL"));
    const transport = new Transport({
      url: this.url,
      token: checkToken(options.token ?? environment("BOTHY_TOKEN")),
      patienceMs: options.patienceMs ?? 30_000,
      stallMs: options.stallMs ?? 30_000,
      fetch: options.fetch ?? ((url, init) => fetch(url, init)),
    });
    const call: Caller = (operation, input, options) =>
      operation === "getFile"
        ? (openFile(transport, input as Inputs["getFile"], options) as never)
        : transport.call(operation, input, options);
    this.#transport = transport;
    this.api = new Api(call);
  }

  /** Names a repository. It sends nothing. */
  repo(project: string, name = "files"): Repo {
    return new Repo(this.#transport, project, name);
  }

  /** Says whose token this is, and what it allows. */
  me(options?: CallOptions): Promise<models.Identity> {
    return this.api.getMe({}, options);
  }

  projects({ signal, ...query }: Options<"listProjects", "cursor"> = {}): List<models.ProjectPage> {
    return new List((cursor) => this.api.listProjects({ ...query, cursor }, { signal }));
  }

  /** Creates a project, with its repository "files". */
  createProject(name: string, options?: CallOptions): Promise<models.Project> {
    return this.api.createProject({ body: { name } }, options);
  }

  repos(project: string, { signal, ...query }: Options<"listRepos", "cursor"> = {}): List<models.RepositoryPage> {
    return new List((cursor) => this.api.listRepos({ ...query, project, cursor }, { signal }));
  }

  createRepo(
    project: string,
    name: string,
    { signal, ...rest }: Omit<models.CreateRepoRequest, "name"> & CallOptions = {},
  ): Promise<models.Repository> {
    return this.api.createRepo({ project, body: { ...rest, name } }, { signal });
  }

  /** Lists a project's agent tokens, without their secrets. */
  tokens(project: string, { signal, ...query }: Options<"listAgentTokens", "cursor"> = {}): List<models.TokenPage> {
    return new List((cursor) => this.api.listAgentTokens({ ...query, project, cursor }, { signal }));
  }

  /** Creates a token with which an agent works in one project. */
  createToken(
    project: string,
    agent: string,
    { signal, ...rest }: Omit<models.CreateAgentTokenRequest, "agent"> & CallOptions = {},
  ): Promise<models.NewToken> {
    return this.api.createAgentToken({ project, body: { ...rest, agent } }, { signal });
  }

  revokeToken(project: string, id: string, options?: CallOptions): Promise<void> {
    return this.api.revokeAgentToken({ project, id }, options);
  }
}

/** Its errors do not quote the address, which may hold a secret. */
function checkURL(address: string | undefined): string {
  if (!address) throw new TypeError("there is no server to call: set BOTHY_URL, or pass url");
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new TypeError("the server's address must look like http://127.0.0.1:7420 or https://bothy.example");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new TypeError(`the server's address must hold no user name, password, "?" or "#"`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "").replace(/\/api\/v1$/, "");
}

/** Without this check, `fetch` would refuse a malformed token with an error that quotes it. */
function checkToken(token: string | undefined): string {
  if (token === undefined) throw new TypeError("there is no token: set BOTHY_TOKEN, or pass token");
  if (/[^!-~]/.test(token.trim()))
    throw new TypeError("the token holds a space or another character that no token has");
  return token.trim();
}
