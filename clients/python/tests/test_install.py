"""The package installs outside the checkout, and works with only the dependencies that it declares. Nothing is downloaded."""

import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

SOURCE = Path(__file__).parents[1]
PROGRAM = """
import importlib.util, sys
sys.path.append(sys.argv[1])
import bothy
assert not any(map(importlib.util.find_spec, ["fsspec", "deepagents", "anthropic"]))
repo = bothy.Client().repo(sys.argv[2])
repo.write("a.md", "Installed")
print(repo.read("a.md").text, bothy.__file__)
"""


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def link_dependencies(distribution, site):
    for requirement in map(Requirement, distribution.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            dependency = metadata.distribution(requirement.name)
            assert dependency.version in requirement.specifier
            for name in {file.parts[0] for file in dependency.files} - {"..", "__pycache__"}:
                if not (site / name).exists():
                    (site / name).symlink_to(dependency.locate_file(name))
            link_dependencies(dependency, site)


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_the_package_installs(kind, project, tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    shutil.copytree(SOURCE, clone / "clients/python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    if kind == "git":
        for command in ["init", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m Test"]:
            run("git", *command.split(), cwd=clone)
        package = f"git+{clone.as_uri()}#subdirectory=clients/python"
    else:
        run(sys.executable, "-m", "build", "--no-isolation", f"--{kind}", "--outdir", "dist", clone / "clients/python", cwd=tmp_path)
        [package] = (tmp_path / "dist").iterdir()
    run(sys.executable, "-m", "pip", "install", "--isolated", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target", site, package, cwd=tmp_path)
    shutil.rmtree(clone)

    assert (site / "bothy/py.typed").exists()
    [installed] = metadata.distributions(path=[str(site)])
    assert set(installed.metadata.get_all("Provides-Extra")) == {"fsspec", "deepagents", "anthropic"}
    assert installed.entry_points["bothy"].load().protocol == "bothy"
    link_dependencies(installed, site)
    assert run(sys.executable, "-I", "-S", "-c", PROGRAM, site, project, cwd=tmp_path) == f"Installed {site}/bothy/__init__.py\n"
