// Connects with the official TypeScript client. It prints the address to open in a browser, and then the result of an edit.
import { once } from "node:events";
import { createServer } from "node:http";

import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const listener = createServer((_, reply) => reply.end("Connected")).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/back`;
const returned = once(listener, "request");
const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Chat", redirect_uris: [redirectUrl] },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
  redirectToAuthorization: (url) => console.log(url.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const first = transport();
await newClient()
  .connect(first)
  .catch((error) => error instanceof UnauthorizedError || Promise.reject(error));
const [request] = await returned;
await first.finishAuth(new URL(request.url, redirectUrl).searchParams);

const client = newClient();
await client.connect(transport());
const result = await client.callTool({ name: "edit", arguments: { path: "notes/plan.md", old: "May", new: "June" } });
console.log(result.content[0].text);
await client.close();
listener.close().closeAllConnections();
