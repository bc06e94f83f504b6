"""Lets the scenarios in tests/sdks call this SDK. The argument is "sync" or "async", and tests/sdks/README.md has the protocol."""

import asyncio
import base64
import inspect
import json
import sys
import traceback

import pydantic_core

import bothy


async def result_of(call):
    return await call if inspect.isawaitable(call) else call


async def items_of(iterable, count=None):
    items = []
    if hasattr(iterable, "__aiter__"):
        async for item in iterable:
            items.append(item)
            if len(items) == count:
                break
    else:
        for item in iterable:
            items.append(item)
            if len(items) == count:
                break
    return {"items": items}


async def perform(client, repo, op, args):
    match op:
        case "read":
            content = await result_of(repo.read(**args))
            return {"base64": base64.b64encode(content.data).decode(), "version": content.version}
        case "read_text" | "parsed_text":
            content = await result_of((repo.read if op == "read_text" else repo.parsed_text)(**args))
            return {"text": content.text, "version": content.version}
        case "write":
            content = args.pop("text") if "text" in args else base64.b64decode(args.pop("base64"))
            return await result_of(repo.write(content=content, **args))
        case "submit":
            return await result_of(repo.submit(map(bothy.models.Change.model_validate, args.pop("changes")), **args))
        case "upload":
            return await result_of(repo.upload(source=args.pop("file"), **args))
        case "download":
            return {"version": await result_of(repo.download(args["path"], args["file"]))}
        case "list":
            return await items_of(repo.tree(recursive=True, **args))
        case "history":
            return await items_of(repo.history(**args))
        case "search":
            return await items_of(repo.search(**args))
        case "events":
            return await items_of(repo.events(args.get("after")), args["count"])
        case "wait_parsed":
            return {"items": await result_of(repo.wait_parsed(**args))}
        case "cells":
            return await result_of(repo.cells(**args))
        case "undo":
            return await result_of(repo.undo(**args))
        case "create_tag":
            return await result_of(repo.tag(**args))
        case "create_token":
            return await result_of(client.create_token(repo.project, **args))
        case "revoke_token":
            await result_of(client.revoke_token(repo.project, **args))
            return {}
    sys.exit(f"the driver has no operation {op}")


def describe(error):
    match error:
        case bothy.APIError():
            return {"kind": "problem", "status": error.status, "code": error.code, "conflicts": error.problem.conflicts}
        case bothy.UnreachableError():
            return {"kind": "unreachable"}
        case bothy.OutcomeUnknownError():
            return {"kind": "outcome_unknown", "key": error.key}
        case bothy.ContentMismatchError():
            return {"kind": "mismatch"}
    return {"kind": "other"}


async def answer(order, is_async):
    client = (bothy.AsyncClient if is_async else bothy.Client)(order["url"], order["token"], patience=order["patience_ms"] / 1000)
    try:
        return {"result": await perform(client, client.repo(order["project"], order["repo"]), order["op"], order["args"] or {})}
    finally:
        await result_of(client.aclose() if is_async else client.close())


def main():
    for line in sys.stdin.buffer:
        try:
            reply = asyncio.run(answer(json.loads(line), sys.argv[1] == "async"))
        except Exception as error:
            reply = {"error": describe(error) | {"message": "".join(traceback.format_exception(error)) + repr(error)}}
        sys.stdout.buffer.write(pydantic_core.to_json(reply, exclude_none=True) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
