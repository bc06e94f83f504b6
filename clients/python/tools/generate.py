"""Writes the generated parts of the package: models and operations from the API spec, and the sync client from the async one."""

import json
import keyword
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "bothy"
SPEC = PACKAGE.parents[3] / "gen" / "spec" / "openapi.yaml"
MARK = '# Code generated from {} by "make generate". DO NOT EDIT.\n'
FROM_SPEC = MARK.format("gen/spec/openapi.yaml") + "# ruff: noqa: E501\n"

LIMITS = {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "maxProperties", "pattern"}
# When these are absent there is no limit, which an empty list would misstate.
UNLIMITED_IF_ABSENT = {"read_paths", "write_paths"}
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
TO_SYNC = [
    (r"\basync (def|for|with)\b", r"\1"),
    (r"\bawait ", ""),
    (r"Awaitable\[(\w+)\]", r"\1"),
    (r"\bAwaitable, ", ""),
    (r"\bAsync(?=[A-Z])", ""),
    (r"\ba(close|iter_bytes)\b", r"\1"),
    (r"\b__a(enter|exit|iter)__", r"__\1__"),
    (r"\basynccontextmanager\b", "contextmanager"),
    (r"\._nonblocking\b", "._blocking"),
]


def run(module, *arguments, input=None):
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], input=input, text=True, check=True)


def relax(schema):
    """Leaves limits to the server, which may be newer, and leaves base64 as text."""
    for limit in LIMITS:
        schema.pop(limit, None)
    if schema.get("format") == "byte":
        del schema["format"]
    for inner in [*schema.get("properties", {}).values(), *schema.get("allOf", []), schema.get("items")]:
        if inner:
            relax(inner)


def default_absent_fields(schema):
    """In a reply, an absent list is empty and an absent flag is false. Only requests refuse unknown fields."""
    if schema.get("additionalProperties") is False:
        return
    for name, field in schema.get("properties", {}).items():
        if name not in schema.get("required", []) and name not in UNLIMITED_IF_ABSENT and field.get("type") in ("array", "boolean"):
            field["default"] = [] if field["type"] == "array" else False


def write_models(spec):
    schemas = spec["components"]["schemas"]
    for schema in schemas.values():
        relax(schema)
        default_absent_fields(schema)
    options = """--input-file-type openapi --output-model-type pydantic_v2.BaseModel --base-class bothy._model.Model --target-python-version 3.10
        --enum-field-as-literal all --open-enums all --use-annotated --use-type-alias --strict-nullable --use-standard-collections --use-union-operator
        --use-schema-description --use-field-description --use-single-line-docstring --disable-timestamp --no-formatters --disable-warnings"""
    document = json.dumps({"openapi": spec["openapi"], "info": spec["info"], "paths": {}, "components": {"schemas": schemas}}, default=str)
    header = FROM_SPEC + '"""The types of the requests and replies of the REST API."""'
    run("datamodel_code_generator", *options.split(), "--custom-file-header", header, "--output", PACKAGE / "models.py", input=document)


def resolve(spec, node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = spec["components"][kind][name]
    return node


def python_name(name):
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", name).lower()
    return name + "_" * keyword.iskeyword(name)


def python_type(schema):
    if "$ref" in schema:
        return "models." + schema["$ref"].rpartition("/")[2]
    if schema["type"] == "array":
        return f"Sequence[{python_type(schema['items'])}]"
    return "datetime.datetime" if schema.get("format") == "date-time" else SCALARS[schema["type"]]


def model_of(content):
    schema = content.get("application/json", {}).get("schema", {})
    return python_type(schema) if "$ref" in schema else None


def reply_type(spec, operation):
    reply = resolve(spec, operation["responses"][min(operation["responses"])])
    if "content" not in reply:
        return "None"
    return model_of(reply["content"]) or ("Content" if "Bothy-Version" in reply.get("headers", {}) else "bytes")


def function(spec, path, method, operation, parameters):
    """Returns the source of the function that builds an operation's Call."""
    required = [f"{python_name(each['name'])}: {python_type(each['schema'])}" for each in parameters if each.get("required")]
    optional = [f"{python_name(each['name'])}: {python_type(each['schema'])} | None = None" for each in parameters if not each.get("required")]
    reply = reply_type(spec, operation)
    template = re.sub(r"\{(.+?)\}", lambda name: f"{{segment({python_name(name[1])})}}", path)
    arguments = [repr(operation["operationId"]), repr(method.upper()), "f" * ("{" in path) + repr(template), "NoneType" if reply == "None" else reply]
    for place, argument in (("query", "query"), ("header", "headers")):
        if pairs := [f"{each['name']!r}: {python_name(each['name'])}" for each in parameters if each["in"] == place]:
            arguments.append(f"{argument}={{{', '.join(pairs)}}}")
    if content := resolve(spec, operation.get("requestBody", {})).get("content"):
        required.append(f"body: {model_of(content) or 'bytes'}")
        arguments.append("body=body" if model_of(content) else f"body=body, media_type={next(iter(content))!r}")
    signature = ", ".join(required + ["*"] * bool(optional) + optional)
    summary = json.dumps(operation["summary"] + ".", ensure_ascii=False)
    return f'def {python_name(operation["operationId"])}({signature}) -> Call[{reply}]:\n    ""{summary}""\n    return Call({", ".join(arguments)})\n'


def write_operations(spec):
    parts = [
        FROM_SPEC + '"""Every operation of the REST API. Each function returns a Call, which Client.call, Client.each or Client.open sends."""\n',
        "import datetime\nfrom collections.abc import Sequence\nfrom types import NoneType\n",
        "from . import models\nfrom ._call import Call, segment\nfrom ._content import Content\n",
    ]
    for path, item in spec["paths"].items():
        for method, operation in item.items():
            if method in ("get", "put", "post", "patch", "delete"):
                parameters = [resolve(spec, each) for each in item.get("parameters", []) + operation.get("parameters", [])]
                parts.append(function(spec, path, method, operation, parameters))
    (PACKAGE / "operations.py").write_text("\n".join(parts), encoding="utf-8")


def write_sync_client():
    shutil.rmtree(PACKAGE / "_sync", ignore_errors=True)
    (PACKAGE / "_sync").mkdir()
    for module in (PACKAGE / "_async").glob("*.py"):
        source = module.read_text(encoding="utf-8")
        for pattern, replacement in TO_SYNC:
            source = re.sub(pattern, replacement, source)
        (PACKAGE / "_sync" / module.name).write_text(MARK.format(f"_async/{module.name}") + source, encoding="utf-8")


def main():
    spec = yaml.safe_load(SPEC.read_text(encoding="utf-8"))
    write_operations(spec)
    write_models(spec)
    write_sync_client()
    written = [PACKAGE / "models.py", PACKAGE / "operations.py", PACKAGE / "_sync"]
    run("ruff", "check", "--quiet", "--no-cache", "--select", "I,F401,UP", "--fix-only", "--unsafe-fixes", *written)
    run("ruff", "format", "--quiet", "--no-cache", *written)


if __name__ == "__main__":
    main()
