// Writes src/generated from the API's spec: the types by openapi-typescript, and one typed call for each operation.
// The calls are written here because the available generators send a binary body as JSON, or drop it.
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";

import openapiTS, { astToString } from "openapi-typescript";
import { parse } from "yaml";

const notice = '// Code generated from the API\'s spec by "make generate". DO NOT EDIT.\n\n';
const json = "application/json";
const form = "application/x-www-form-urlencoded";
const spec = parse(readFileSync(argv[2], "utf8"));

function resolve(node) {
  if (!node?.$ref) return node;
  const [, , section, name] = node.$ref.split("/");
  return resolve(spec.components[section][name]);
}

function describe(path, method, shared, operation) {
  const id = operation.operationId;
  const parameters = [...shared, ...(operation.parameters ?? [])].map(resolve);
  const names = ["body", ...parameters.map(({ name }) => name)];
  if (new Set(names).size < names.length) throw new Error(`${id}: its parameters and "body" must differ in name`);

  const headers = parameters.filter((parameter) => parameter.in === "header").map(({ name }) => name);
  const [body] = Object.keys(resolve(operation.requestBody)?.content ?? {});
  const [status, success] = Object.entries(operation.responses).find(([code]) => code.startsWith("2")) ?? [];
  const replies = Object.keys(resolve(success)?.content ?? {});
  const reply = replies.includes(json) ? "json" : replies.length > 0 ? "stream" : "none";

  const type = `operations["${id}"]`;
  const encoded = body === json || body === form;
  const bodyType = encoded ? `NonNullable<${type}["requestBody"]>["content"]["${body}"]` : "Bytes";
  return {
    id,
    summary: operation.summary,
    route: { method: method.toUpperCase(), path, headers, body, reply },
    optional: !body && !parameters.some(({ required }) => required),
    input: `ParametersOf<${type}>` + (body ? ` & { body: ${bodyType} }` : ""),
    output: { json: `${type}["responses"][${status}]["content"]["${json}"]`, stream: "Content", none: "void" }[reply],
  };
}

const calls = Object.entries(spec.paths).flatMap(([path, item]) =>
  Object.entries(item)
    .filter(([, operation]) => operation.operationId)
    .map(([method, operation]) => describe(path, method, item.parameters ?? [], operation)),
);
const each = (line) => calls.map(line).join("\n");

const api = `import type { Content } from "../content.js";
import type { Bytes, CallOptions, Caller, ParametersOf, Route } from "../operation.js";
import type { operations } from "./schema.js";

export interface Inputs {
${each(({ id, input }) => `  ${id}: ${input};`)}
}

export interface Outputs {
${each(({ id, output }) => `  ${id}: ${output};`)}
}

export const routes: Record<keyof Inputs, Route> = {
${each(({ id, route }) => `  ${id}: ${JSON.stringify(route)},`)}
};

/** Every operation of the REST API, under its name in the spec. */
export class Api {
  readonly #call: Caller;

  constructor(call: Caller) {
    this.#call = call;
  }
${each(
  ({ id, summary, optional }) => `
  /** ${summary}. */
  ${id}(input: Inputs["${id}"]${optional ? " = {}" : ""}, options?: CallOptions): Promise<Outputs["${id}"]> {
    return this.#call("${id}", input, options);
  }`,
)}
}
`;

const models = Object.keys(spec.components.schemas).map(
  (name) => `export type ${name} = components["schemas"]["${name}"];\n`,
);

writeFileSync("src/generated/api.ts", notice + api);
writeFileSync(
  "src/generated/models.ts",
  `${notice}import type { components } from "./schema.js";\n\n${models.join("")}`,
);
writeFileSync("src/generated/schema.ts", notice + astToString(await openapiTS(spec, { defaultNonNullable: false })));
