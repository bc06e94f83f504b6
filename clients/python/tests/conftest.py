"""Fixtures for tests against a real server. "go test ./tests/python" starts one, and runs pytest with its address and its administrator's token."""

import os
import secrets

import pytest

import bothy


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def admin(monkeypatch):
    """A client of the administrator. It also sets BOTHY_URL and BOTHY_TOKEN."""
    # These have names of their own, so that tests never write to a server that someone uses for work.
    if "BOTHY_TEST_URL" not in os.environ:
        pytest.skip('this test needs a server: run "go test ./tests/python"')
    monkeypatch.setenv("BOTHY_URL", os.environ["BOTHY_TEST_URL"])
    monkeypatch.setenv("BOTHY_TOKEN", os.environ["BOTHY_TEST_TOKEN"])
    with bothy.Client() as client:
        yield client


@pytest.fixture
def project(admin):
    """The name of a new project."""
    return admin.create_project("p" + secrets.token_hex(6)).name


@pytest.fixture
def repo(admin, project):
    """The new project's repository "files", as the administrator."""
    return admin.repo(project)


@pytest.fixture
def agent(admin, project):
    """A client of the agent "analyst" in the new project, with the run "night-1"."""
    with bothy.Client(token=admin.create_token(project, "analyst", run="night-1").token) as client:
        yield client
