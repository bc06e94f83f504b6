package gitimport_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/gitimport"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// threeCommits is a script that makes the repository "made", with the options in $init.
const threeCommits = `git init -q -b main $init made && cd made && mkdir d
for n in 1 2 3; do echo $n > d/a.md && printf '\0%s' $n > b.bin && git add . && git commit -qm "Commit $n"; done
`

func TestSources(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	projects := 0
	// prepare runs a script after threeCommits. It returns the folder in which the script ends, and a new repository.
	prepare := func(t *testing.T, init, script string) (string, *bothy.Repo) {
		sandbox := harness.NewSandbox(t, server.Admin())
		sandbox.Env = append(sandbox.Env, "init="+init)
		lines := strings.Split(strings.TrimSpace(sandbox.Run("sh", "-ec", threeCommits+script+"\npwd")), "\n")
		projects++
		project := fmt.Sprint("p", projects)
		server.Admin().CreateProject(project)
		return lines[len(lines)-1], connect(t, server, project, nil)
	}
	requireImported := func(t *testing.T, repo *bothy.Repo, dir string, commits ...string) gitimport.Result {
		result, err := importInto(t, repo, dir)
		require.NoError(t, err)
		require.Equal(t, len(commits), result.Imported)
		for i, n := range commits {
			assert.Equal(t, files{"d/a.md": n + "\n", "b.bin": "\x00" + n}, filesAt(t, repo, new(int64(i+1))))
		}
		return result
	}

	for _, source := range []struct{ name, init, script, commits string }{
		{"git maintenance", "", "for task in loose-objects loose-objects incremental-repack commit-graph; do git maintenance run --task=$task; done; ls .git/objects/pack/loose-*.pack .git/objects/pack/multi-pack-index", "1 2 3"},
		{"a cruft pack", "", "tip=$(git rev-parse @); git reset -q --hard @~2; git reflog expire --expire=all --all; git repack -dq --cruft; git reset -q $tip; ls .git/objects/pack/*.mtimes", "1 2 3"},
		{"SHA-256", "--object-format=sha256", "git gc -q", "1 2 3"},
		{"reftable", "--ref-format=reftable", "", "1 2 3"},
		{"alternates of alternates", "", "git clone -qs . ../near; git clone -qs --bare ../near ../far; cd ../far", "1 2 3"},
		{"a linked worktree", "", "git worktree add -q ../linked @~; cd ../linked", "1 2"},
		{"a submodule's checkout", "", "git init -q ../top; cd ../top; git -c protocol.file.allow=always submodule -q add ../made part; cd part", "1 2 3"},
		{"a replacement", "", "git replace --graft @ @~2", "1 3"},
		{"a graft", "", "echo $(git rev-parse @ @~2) > .git/info/grafts", "1 3"},
		{"a partial clone that has all it needs", "", "git config uploadpack.allowFilter true; git clone -q --bare --filter=blob:limit=1k file://$PWD ../part; cd ../part", "1 2 3"},
	} {
		t.Run(source.name, func(t *testing.T) {
			// This skips in CI too, because a Git that cannot make such a repository is not expected to read one.
			if source.init != "" && exec.Command("git", "init", source.init, t.TempDir()).Run() != nil {
				t.Skipf("this Git has no %s: put Git 2.45 or later on the PATH", source.init)
			}
			dir, repo := prepare(t, source.init, source.script)
			assert.False(t, requireImported(t, repo, dir, strings.Fields(source.commits)...).Shallow)
		})
	}

	t.Run("a shallow clone says so", func(t *testing.T) {
		dir, repo := prepare(t, "", "git clone -q --depth 2 file://$PWD ../shallow; cd ../shallow")
		assert.True(t, requireImported(t, repo, dir, "2", "3").Shallow)
		assert.Equal(t, 2, requireImported(t, repo, filepath.Join(dir, "../made")).Already, "the first commit never landed")
	})

	t.Run("LFS objects are found from a worktree, wherever they are stored", func(t *testing.T) {
		testenv.Program(t, "git-lfs", "install the package git-lfs")
		dir, repo := prepare(t, "", `git config lfs.storage elsewhere; git lfs install --local; git lfs track '*.dat'
			echo large > c.dat; git add .; git commit -qm LFS; ls .git/elsewhere/objects; git worktree add -q ../linked; cd ../linked`)
		_, err := importInto(t, repo, dir)
		require.NoError(t, err)
		assert.Equal(t, "large\n", filesAt(t, repo, nil)["c.dat"])
	})

	t.Run("the environment names another repository, and the source is someone else's", func(t *testing.T) {
		dir, repo := prepare(t, "", `[ "$(id -u)" != 0 ] || chown -R 12345 .`)
		other := gitRepository(t, files{"other": "1"})
		for name, value := range map[string]string{"GIT_DIR": other, "GIT_COMMON_DIR": other, "GIT_OBJECT_DIRECTORY": other + "/objects"} {
			t.Setenv(name, value)
		}
		requireImported(t, repo, dir, "1", "2", "3")
	})

	const oldBlob = `id=$(git rev-parse @~:d/a.md); file=.git/objects/$(echo $id | sed 's|..|&/|'); chmod u+w $file; `
	for _, refused := range []struct{ name, script, want string }{
		{"a partial clone", "git config uploadpack.allowFilter true; git clone -q --bare --filter=blob:none file://$PWD ../part; cd ../part", "without --filter"},
		{"a lost file", oldBlob + "rm $file", "git fsck"},
		{"a file with a wrong checksum", "seq 50000 > d/a.md; git commit -qam Long; git commit -q --allow-empty -m Last; " + oldBlob +
			"printf XXXX | dd of=$file bs=1 seek=$(($(wc -c < $file) - 4)) conv=notrunc", "git fsck"},
		{"a lost commit", "rm -f .git/objects/$(git rev-parse @~2 | sed 's|..|&/|')", "git fsck"},
		{"a format that this Git does not know", "git config core.repositoryFormatVersion 1; git config extensions.future yes", "future"},
		{"a folder inside a repository", "cd d", "is not a Git repository"},
		{"no commits", "git checkout -q --orphan new", "HEAD names no commit"},
	} {
		t.Run(refused.name+" is refused", func(t *testing.T) {
			dir, repo := prepare(t, "", refused.script)
			_, err := importInto(t, repo, dir)
			require.Error(t, err)
			assert.Contains(t, shell.Explain(err).Text(), refused.want)
			assert.Empty(t, filesAt(t, repo, nil))
		})
	}

	t.Run("no program in the source's settings is run", func(t *testing.T) {
		dir, repo := prepare(t, "", `git config uploadpack.allowFilter true; git clone -q -n --filter=blob:none file://$PWD ../part; cd ../part; git read-tree @
			for key in core.fsmonitor core.pager core.alternateRefsCommand remote.origin.uploadpack; do git config $key "touch '$PWD/ran'; false"; done`)
		for _, ref := range []string{"HEAD", ":b.bin"} {
			_, err := gitimport.Run(t.Context(), &shell.Shell{}, repo, gitimport.Options{Dir: dir, Ref: ref})
			require.Error(t, err)
		}
		assert.NoFileExists(t, filepath.Join(dir, "ran"))
	})

	t.Run("without Git", func(t *testing.T) {
		dir, repo := prepare(t, "", "")
		t.Setenv("PATH", os.DevNull)
		_, err := importInto(t, repo, dir)
		require.Error(t, err)
		assert.Contains(t, shell.Explain(err).Text(), "Install Git")
	})
}
