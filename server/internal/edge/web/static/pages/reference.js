import { request } from "../lib/api.js";
import { append, h } from "../lib/dom.js";
import { badge, pageHeader, sectionHeader } from "../parts/labels.js";
import { lazyDetails, table } from "../parts/lists.js";
import { markdown } from "../views/markdown.js";

const methods = ["get", "post", "put", "patch", "delete"];

/** The API reference, drawn from the spec. @returns {Promise<Child>} */
export async function referencePage() {
  /** @type {Spec} */
  const spec = await (await request("/openapi.json", {})).json();
  const routes = Object.entries(spec.paths).flatMap(([path, item]) =>
    methods
      .filter((method) => item[method])
      .map((method) => ({ path, method, operation: item[method], shared: item.parameters ?? [] })),
  );
  return [
    pageHeader(
      "API reference",
      [
        "Every route is under ",
        h("code", {}, "/api/v1"),
        " and takes ",
        h("code", {}, "Authorization: Bearer TOKEN"),
        ". These pages use nothing else.",
      ],
      h("a", { class: "button", href: "/openapi.yaml", download: true }, "Download the spec"),
    ),
    markdown(spec.info.description),
    spec.tags.map(({ name, description }) => [
      sectionHeader(description.replace(/\.$/, "")),
      h(
        "div",
        { class: "card routes" },
        routes
          .filter(({ operation }) => operation.tags.includes(name))
          .map(({ path, method, operation, shared }) =>
            lazyDetails(
              [
                badge(method.toUpperCase(), method === "get" ? "good" : method === "delete" ? "bad" : "warn"),
                h("code", {}, path),
                h("span", { class: "muted" }, operation.summary),
              ],
              () => describe(spec, operation, shared),
            ),
          ),
      ),
    ]),
  ];
}

/** @template {{ $ref?: string }} T @param {Spec} spec @param {T} node @returns {T} */
function resolveRef(spec, node) {
  return node.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((/** @type {any} */ parent, key) => parent[key], spec)
    : node;
}

/** Joins the parts of a schema into one. @param {Spec} spec @param {Schema} schema @returns {Schema} */
function flatten(spec, schema) {
  const { allOf = [], ...own } = resolveRef(spec, schema);
  return allOf
    .map((part) => flatten(spec, part))
    .reduce(
      (all, part) => ({
        ...part,
        ...all,
        properties: { ...all.properties, ...part.properties },
        required: [...(all.required ?? []), ...(part.required ?? [])],
      }),
      own,
    );
}

/** @typedef {{ name: string, required?: boolean, description?: string, schema: Schema }} Field */

/** @param {Spec} spec @param {Schema} schema @returns {Field[]} */
function fieldsOf(spec, schema, prefix = "") {
  const { properties = {}, required = [], items } = flatten(spec, schema);
  if (items) return fieldsOf(spec, items, prefix.replace(/\.$/, "[]."));
  return Object.entries(properties).flatMap(([name, property]) => {
    const own = flatten(spec, property);
    return [
      { name: prefix + name, required: required.includes(name), description: own.description, schema: own },
      ...fieldsOf(spec, property, `${prefix}${name}.`),
    ];
  });
}

/** @param {Spec} spec @param {Field[]} fields */
function fieldTable(spec, fields) {
  const { element, body, row } = table(["Name", "Type", "Meaning"]);
  append(
    body,
    fields.map(({ name, required, description, schema }) => {
      const { type, enum: choices } = flatten(spec, schema);
      return row(
        [h("code", {}, name), required && h("small", { class: "under" }, "required")],
        choices?.join(" | ") ?? type,
        markdown(description ?? ""),
      );
    }),
  );
  return fields.length > 0 && element;
}

/** @param {Spec} spec @param {Message} message @param {boolean} withFields */
function content(spec, message, withFields) {
  return Object.entries(message.content ?? {}).map(([type, { schema, example }]) => [
    h("code", { class: "muted" }, type),
    withFields && schema && fieldTable(spec, fieldsOf(spec, schema)),
    example !== undefined &&
      h("pre", { class: "card padded" }, typeof example === "string" ? example : JSON.stringify(example, null, 2)),
  ]);
}

/** @param {Spec} spec @param {Operation} operation @param {Parameter[]} shared */
function describe(spec, { description, parameters = [], requestBody, responses }, shared) {
  const inputs = [...shared, ...parameters]
    .map((parameter) => resolveRef(spec, parameter))
    .filter((parameter) => parameter.in !== "path")
    .map((parameter) => ({
      ...parameter,
      name: parameter.in === "header" ? `${parameter.name} (header)` : parameter.name,
    }));
  return [
    description && markdown(description),
    inputs.length > 0 && [h("h3", {}, "Parameters"), fieldTable(spec, inputs)],
    requestBody && [h("h3", {}, "Request"), content(spec, resolveRef(spec, requestBody), true)],
    h("h3", {}, "Replies"),
    Object.entries(responses).map(([status, reference]) => {
      const reply = resolveRef(spec, reference);
      const success = status.startsWith("2");
      return lazyDetails(
        [badge(status, success ? "good" : ""), markdown(reply.description ?? "")],
        () => content(spec, reply, success || status === "default"),
        { open: success },
      );
    }),
  ];
}
