"""Connects with the official Python client. It prints the address to open in a browser, and then the result of an edit."""

import asyncio
import sys

import httpx2
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client


async def show(url):
    print(url, flush=True)


async def main():
    async with httpx2.AsyncClient(auth=BrowserAuth("Chat", open_url=show), trust_env=False) as http, Client(streamable_http_client(sys.argv[1], http_client=http)) as client:
        result = await client.call_tool("edit", {"path": "notes/plan.md", "old": "May", "new": "June"})
        print(result.content[0].text)


asyncio.run(main())
