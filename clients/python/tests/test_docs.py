"""Runs the Python examples of the docs, exactly as they are written there."""

import random
import re
import subprocess
import sys
from pathlib import Path

import openpyxl

import bothy
from bothy import models, operations

ROOT = Path(__file__).parents[3]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run(program, admin, project, folder, monkeypatch):
    """Runs a program that works in "acme", which for that time is the name of the test's project."""
    monkeypatch.setenv("PYTHONPATH", str(Path(bothy.__file__).parents[1]))
    admin.call(operations.update_project(project, models.UpdateProjectRequest(name="acme")))
    try:
        result = subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, timeout=120)
    finally:
        admin.call(operations.update_project("acme", models.UpdateProjectRequest(name=project)))
        admin.call(operations.release_project_name(project, "acme"))
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def printed(program):
    """The comment after a print says what it prints."""
    return re.findall(r"^ *print\(.*\) +# (.*)$", program, re.MULTILINE)


def test_the_readme_shows_an_agent_in_a_shared_project(admin, repo, tmp_path, monkeypatch):
    [program] = examples("README.md")
    assert run(program, admin, repo.project, tmp_path, monkeypatch) == printed(program) != []
    assert [item.agent for item in repo.history("plan.md")] == ["analyst", None, None]


def test_the_manual(admin, project, tmp_path, monkeypatch):
    (tmp_path / "q3.rtf").write_text(r"{\rtf1\ansi Net revenue rose to 4,287.\par}")
    (tmp_path / "call.mp4").write_bytes(random.Random(1).randbytes(2 << 20))
    openpyxl.Workbook().save(tmp_path / "model.xlsx")
    program = "\n".join(examples("docs/python.md"))
    assert run(program, admin, project, tmp_path, monkeypatch) == printed(program) != []
    assert (tmp_path / "copy.mp4").read_bytes() == (tmp_path / "call.mp4").read_bytes()


def test_the_adapters(admin, project, tmp_path, monkeypatch):
    # An installed package registers itself.
    program = "\n".join(["import fsspec; fsspec.register_implementation('bothy', 'bothy.fsspec.BothyFileSystem')", *examples("docs/adapters.md")])
    assert run(program, admin, project, tmp_path, monkeypatch) == printed(program) != []
