// Turns an operation's input into the parts of an HTTP request.
import type { Outgoing } from "./exchange.js";
import type { Bytes, Route } from "./operation.js";

type Values = Record<string, unknown>;

export function buildRequest(base: string, route: Route, input: Values): Omit<Outgoing, "signal" | "stallMs"> {
  const { body, ...parameters } = input;
  const path = route.path.replace(/\{(.+?)\}/g, (_, name: string) => {
    const value = parameters[name];
    delete parameters[name];
    // A URL drops such a segment, and the request would reach another route.
    if (typeof value !== "string" || ["", ".", ".."].includes(value)) {
      throw new TypeError(`${JSON.stringify(value)} is not a valid ${name}`);
    }
    return encodeURIComponent(exact(name, value));
  });

  const headers = new Headers();
  for (const name of route.headers) {
    if (parameters[name] !== undefined) headers.set(name, scalar(name, parameters[name]));
    delete parameters[name];
  }
  if (route.body) headers.set("Content-Type", route.body);

  // Whatever is left goes in the query, where the server refuses a misspelt name.
  const url = new URL(base + path);
  url.search = encodeForm(parameters);
  return { url, method: route.method, headers, body: encodeBody(route.body, body) };
}

function encodeBody(mediaType: string | undefined, body: unknown): Outgoing["body"] {
  if (mediaType === "application/json") return JSON.stringify(body, exact);
  if (mediaType === "application/x-www-form-urlencoded") return encodeForm(body as Values);
  return mediaType ? checkBytes(body) : undefined;
}

/** Refuses other values, which `fetch` would send as text such as "[object Object]". */
export function checkBytes(body: unknown): Bytes {
  if (body instanceof Uint8Array || body instanceof Blob || typeof body === "function") return body as Bytes;
  throw new TypeError("binary content must be a Uint8Array, a Blob, or a function that returns a new stream each time");
}

function encodeForm(values: Values): string {
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) continue;
    for (const one of [value].flat()) form.append(name, scalar(name, one));
  }
  return form.toString();
}

function scalar(name: string, value: unknown): string {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") {
    return String(exact(name, value));
  }
  throw new TypeError(`${name} must be a string, a number or a boolean`);
}

/** Refuses the values that an encoder would silently turn into others. */
export function exact<T>(name: string, value: T): T {
  if (typeof value === "string" && !value.isWellFormed()) {
    throw new TypeError(`${name} holds half of a surrogate pair, which UTF-8 cannot encode`);
  }
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`${name} is ${value}`);
  return value;
}
