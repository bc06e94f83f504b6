"""The fsspec adapter, under fsspec's own tests and under pandas."""

import asyncio
import gzip
import pickle
import random
import threading
import warnings

import fsspec
import pandas as pd
import pytest
from fsspec.tests import abstract

import bothy
from bothy import changes, models
from bothy.fsspec import BothyFileSystem

SALES = "id,region,amount\n1,North,10\n2,South,20\n3,East,30\n"


@pytest.fixture
def fs(admin):
    fsspec.register_implementation("bothy", BothyFileSystem)
    BothyFileSystem.clear_instance_cache()
    return fsspec.filesystem("bothy")


@pytest.fixture
def root(project):
    return f"{project}/files"


class Fixtures(abstract.AbstractFixtures):
    @pytest.fixture
    def fs(self, fs):
        return fs

    @pytest.fixture
    def fs_path(self, root):
        return root

    @pytest.fixture
    def supports_empty_directories(self):
        return False


class TestCopy(abstract.AbstractCopyTests, Fixtures):
    pass


class TestGet(abstract.AbstractGetTests, Fixtures):
    pass


class TestPut(abstract.AbstractPutTests, Fixtures):
    pass


class TestOpen(abstract.AbstractOpenTests, Fixtures):
    pass


class TestPipe(abstract.AbstractPipeTests, Fixtures):
    pass


def test_pandas_merges_with_a_change_made_after_its_read(fs, repo, root):
    repo.write("sales.csv", SALES)
    table = pd.read_csv(f"bothy://{root}/sales.csv")
    repo.edit("sales.csv", "South,20", "South,25")
    for amount in (11, 12):
        table.loc[0, "amount"] = amount
        table.to_csv(f"bothy://{root}/sales.csv", index=False)
        assert repo.read("sales.csv").text == f"id,region,amount\n1,North,{amount}\n2,South,25\n3,East,30\n"

    table.loc[1, "amount"] = 21
    with pytest.raises(bothy.ConflictError):
        table.to_csv(f"bothy://{root}/sales.csv", index=False)
    assert "South,25" in repo.read("sales.csv").text


@pytest.mark.parametrize(("name", "write", "read"), [("t.parquet", "to_parquet", pd.read_parquet), ("t.xlsx", "to_excel", pd.read_excel), ("t.csv.gz", "to_csv", pd.read_csv)])
def test_pandas_reads_and_replaces_binary_formats(fs, repo, root, tmp_path, name, write, read):
    table = pd.DataFrame({"id": [1, 2], "name": ["Zoë", "李"]})
    getattr(table, write)(tmp_path / name, index=False)
    repo.upload(name, tmp_path / name)
    url = f"bothy://{root}/{name}"
    with pytest.raises(FileExistsError):
        getattr(table.head(1), write)(url, index=False)
    pd.testing.assert_frame_equal(read(url), table)
    getattr(table.head(1), write)(url, index=False)
    pd.testing.assert_frame_equal(read(url), table.head(1))


def test_a_file_that_was_not_read_is_not_replaced(fs, repo, root):
    repo.write("a.md", "Theirs.\n")
    fs.pipe(f"{root}/b.md", b"Mine.\n")
    fs.ls(root)
    for attempt in (lambda: fs.pipe(f"{root}/a.md", b"Mine.\n"), lambda: fs.cp(f"{root}/b.md", f"{root}/a.md"), lambda: fs.mv(f"{root}/b.md", f"{root}/a.md")):
        with pytest.raises(FileExistsError, match="have not read it"):
            attempt()
    assert (repo.read("a.md").text, repo.read("b.md").text) == ("Theirs.\n", "Mine.\n")


def test_a_failed_writer_saves_nothing(fs, repo, root):
    class Broken:
        def __str__(self):
            raise RuntimeError("broken")

    fs.pipe(f"{root}/a.csv", b"a\n1\n")
    with pytest.raises(RuntimeError, match="broken"), pytest.warns(match="was not saved"):
        pd.DataFrame({"a": [2, Broken()]}).to_csv(f"bothy://{root}/a.csv", chunksize=1)
    assert repo.read("a.csv").text == "a\n1\n"

    try:
        raise RuntimeError("an error that is being handled")
    except RuntimeError:
        fs.write_text(f"{root}/errors.log", "It failed.\n")
    assert repo.read("errors.log").text == "It failed.\n"


def test_a_transaction_is_one_version_or_none(fs, repo, root):
    start = repo.head().version
    with fs.transaction:
        fs.pipe({f"{root}/a.md": b"Draft\n", f"{root}/b.md": b"B\n"})
        fs.pipe(f"{root}/a.md", b"A\n")
        assert repo.head().version == start
    assert (repo.head().version, repo.read("a.md").text) == (start + 1, "A\n")

    repo.write("c.md", "Theirs\n")
    with pytest.raises(FileExistsError), fs.transaction:
        fs.rm(f"{root}/a.md")
        fs.pipe(f"{root}/c.md", b"Mine\n")
    assert fs.exists(f"{root}/a.md")


def test_deleting_does_not_take_what_others_changed_or_added(fs, repo, root):
    fs.pipe(f"{root}/d/a.md", b"One.\n")
    fs.ls(f"{root}/d")
    repo.write("d/new.md", "New.\n")
    with pytest.raises(bothy.ConflictError):
        fs.rm(f"{root}/d", recursive=True)
    fs.ls(f"{root}/d")
    repo.append("d/a.md", "Two.\n")
    with pytest.raises(bothy.ConflictError):
        fs.rm(f"{root}/d", recursive=True)
    fs.cat(f"{root}/d/a.md")
    fs.rm(f"{root}/d", recursive=True)
    assert not fs.exists(f"{root}/d")


@pytest.mark.parametrize("step", ["move", "append"])
@pytest.mark.parametrize("others_wrote", [False, True])
def test_a_move_or_an_append_is_no_read(fs, repo, root, step, others_wrote):
    path = f"{root}/d/a.log"
    fs.pipe(path, b"mine\n")
    if others_wrote:
        repo.append("d/a.log", "theirs\n")
    if step == "move":
        fs.mv(f"{root}/d", f"{root}/e", recursive=True)
        path = f"{root}/e/a.log"
    else:
        with fs.open(path, "a") as file:
            file.write("more\n")
    if others_wrote:
        with pytest.raises(FileExistsError):
            fs.pipe(path, b"new\n")
    else:
        fs.pipe(path, b"new\n")
        assert fs.cat(path) == b"new\n"


def test_saving_through_a_temporary_name_merges(fs, repo, root):
    repo.write("sales.csv", SALES)
    text = fs.read_text(f"{root}/sales.csv")
    repo.edit("sales.csv", "30", "31")
    fs.write_text(f"{root}/new.csv", text.replace("10", "11"))
    fs.mv(f"{root}/new.csv", f"{root}/sales.csv")
    assert repo.read("sales.csv").text == SALES.replace("10", "11").replace("30", "31")
    assert not fs.exists(f"{root}/new.csv")


def test_threads_that_count_lose_nothing(fs, repo, root):
    repo.write("count.txt", "0 start\n")

    def count(name):
        mine = fsspec.filesystem("bothy")
        while True:
            try:
                return mine.write_text(f"{root}/count.txt", f"{int(mine.read_text(f'{root}/count.txt').split()[0]) + 1} {name}\n")
            except bothy.ConflictError:
                continue

    threads = [threading.Thread(target=count, args=[name]) for name in "abcdef"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert repo.read("count.txt").text.split()[0] == "6"


def test_large_files_seek_and_keep_their_version(fs, repo, root):
    content = random.Random(1).randbytes(3 << 20)
    with fs.open(f"{root}/a.bin.gz", "wb", compression="infer") as file:
        file.write(content)
    assert gzip.decompress(repo.read("a.bin.gz").data) == content
    fs.pipe(f"{root}/a.bin", content)
    with fs.open(f"{root}/a.bin") as file:
        repo.delete("a.bin", base=repo.head().version)
        file.seek(-5, 2)
        assert (file.read(), file.size) == (content[-5:], len(content))


def test_paths_links_and_keys(fs, repo, project, root):
    fs.pipe(f"/{root}//Q3 é #1%.txt", b"1")
    assert fs.glob(f"{project}/*/*.txt") == [f"{root}/Q3 é #1%.txt"]
    assert pickle.loads(pickle.dumps(fs)).isfile(f"{root}/Q3 é #1%.txt")
    key = fs.ukey(f"{root}/Q3 é #1%.txt")
    repo.edit("Q3 é #1%.txt", "1", "2")
    assert fs.ukey(f"{root}/Q3 é #1%.txt") != key

    repo.submit([models.Change(op="put", path="d/link", text="../a.md", mode="symlink")])
    for path, error in {"d/link": OSError, "d": IsADirectoryError, "none": FileNotFoundError}.items():
        with pytest.raises(error):
            fs.open(f"{root}/{path}")
    assert not fs.exists(f"{project}/none/a") and not fs.exists("no-such-project")


def test_the_token_in_the_environment_is_the_one_used(fs, admin, repo, root, monkeypatch):
    token = admin.create_token(repo.project, "analyst")
    monkeypatch.setenv("BOTHY_TOKEN", token.token)
    agent = fsspec.filesystem("bothy")
    agent.pipe(f"{root}/a.md", b"A\n")
    assert next(repo.history()).agent == "analyst"
    assert agent.ls("", detail=False) == [repo.project]
    with pytest.raises(bothy.UnauthorizedError):
        fsspec.filesystem("bothy", token="bothy_unknown").exists(f"{root}/a.md")


def test_a_failed_parquet_writer_or_a_cancelled_one_saves_nothing(fs, repo, root):
    url = f"bothy://{root}/q.parquet"
    pd.DataFrame({"v": [1]}).to_parquet(url)
    with pytest.raises(Exception, match="struct"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pd.DataFrame({"v": [{}]}).to_parquet(url)
    assert list(pd.read_parquet(url).v) == [1]
    with pytest.raises(asyncio.CancelledError), pytest.warns(match="not saved"), fs.open(f"{root}/a.md", "w") as file:
        file.write("Half")
        raise asyncio.CancelledError
    assert not fs.exists(f"{root}/a.md")


def test_a_refusal_is_never_silent(fs, repo, root):
    repo.submit([changes.put("a.gz", gzip.compress(b"theirs")), changes.put("a.md", "Theirs")])
    with pytest.raises(FileExistsError), fs.open(f"{root}/a.gz", "w", compression="gzip") as file:
        file.write("mine")
    with pytest.warns(match="a.md was not saved"):
        fs.open(f"{root}/a.md", "w").write("never closed")


def test_a_transaction_does_not_use_a_changed_file_as_it_was(fs, repo, root):
    fs.pipe({f"{root}/a": b"old", f"{root}/b": b"old"})
    for use in (lambda: fs.cp(f"{root}/a", f"{root}/c"), lambda: fs.mv(f"{root}/a", f"{root}/b"), lambda: fs.mv(f"{root}/a", f"{root}/c"), lambda: fs.cat(f"{root}/a")):
        with pytest.raises(ValueError, match="already changed"), fs.transaction:
            fs.pipe(f"{root}/a", b"new")
            use()


def test_a_look_is_no_read(fs, repo, root):
    repo.write("d/sales.csv", SALES)
    text = fs.read_text(f"{root}/d/sales.csv")
    fs.find(f"{root}/d")
    repo.submit([changes.edit("d/sales.csv", "30", "31"), changes.put("d/new.md", "New")])
    assert (fs.head(f"{root}/d/sales.csv", 2), fs.tail(f"{root}/d/sales.csv", 3), fs.glob(f"{root}/d/*.py")) == (b"id", b"31\n", [])
    fs.write_text(f"{root}/d/sales.csv", text.replace("10", "11"))
    assert fs.read_text(f"{root}/d/sales.csv") == SALES.replace("10", "11").replace("30", "31")
    fs.ls(root)
    with pytest.raises(bothy.ConflictError):
        fs.rm(f"{root}/d", recursive=True)


def test_a_name_means_its_own_file(fs, repo, root):
    fs.pipe({f"{root}/r[1].csv": b"bracket", f"{root}/r1.csv": b"plain", f"{root}/caf\u00e9.md": b"menu"})
    fs.mv(f"{root}/r[1].csv", f"{root}/z.csv")
    fs.cp(f"{root}/cafe\u0301.md", f"{root}/menu.md")
    assert [repo.read(name).text for name in ("z.csv", "r1.csv", "menu.md")] == ["bracket", "plain", "menu"]


def test_a_transaction_refuses_a_file_that_is_still_open(fs, repo, root):
    fs.pipe(f"{root}/a.md", b"Old")
    with pytest.raises(ValueError, match="still open"), fs.transaction:
        file = fs.open(f"{root}/a.md", "w")
        file.write("New")
    assert repo.read("a.md").text == "Old"
