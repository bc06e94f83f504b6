package gitimport_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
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
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// files is a commit's whole content, by path.
type files map[string]string

// gitRepository has a commit for each set of files, all with one message and one date.
func gitRepository(t *testing.T, commits ...files) string {
	var stream strings.Builder
	for _, commit := range commits {
		stream.WriteString("commit refs/heads/main\ncommitter Mira <mira@example.com> 1500000000 +0200\nencoding ISO-8859-1\ndata 4\ncaf\xe9\ndeleteall\n")
		for path, content := range commit {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
		}
	}
	dir := t.TempDir()
	for _, line := range []string{"init -q --bare -b main", "-c fastimport.unpackLimit=0 fast-import --quiet"} {
		git := exec.Command("git", strings.Fields(line)...)
		git.Dir = dir
		git.Stdin = strings.NewReader(stream.String())
		git.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(dir, "home")}
		output, err := git.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return dir
}

// afterSubmit is called when a submit has landed. If it fails, the reply is lost.
type afterSubmit func() error

func (after afterSubmit) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || !strings.HasSuffix(request.URL.Path, "/submit") || reply.StatusCode != http.StatusOK {
		return reply, err
	}
	body, err := io.ReadAll(reply.Body)
	reply.Body.Close()
	if err == nil && !bytes.Contains(body, []byte(`"dry_run":true`)) {
		err = after()
	}
	if err != nil {
		return nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}

func connect(t *testing.T, server *harness.Server, project string, after afterSubmit) *bothy.Repo {
	options := []bothy.Option{bothy.WithPatience(0)}
	if after != nil {
		options = append(options, bothy.WithTransport(after))
	}
	client, err := bothy.New(server.URL, server.AdminToken(), options...)
	require.NoError(t, err)
	return client.Repo(project, "files")
}

func importInto(t *testing.T, repo *bothy.Repo, dir string) (gitimport.Result, error) {
	return gitimport.Run(t.Context(), &shell.Shell{}, repo, gitimport.Options{Dir: dir, Ref: "HEAD"})
}

func filesAt(t *testing.T, repo *bothy.Repo, version *int64) files {
	all := files{}
	for item, err := range repo.Tree(t.Context(), models.ListTreeParams{Version: version, Recursive: new(true)}) {
		require.NoError(t, err)
		if !strings.HasPrefix(item.Path, ".git") {
			content, err := repo.File(t.Context(), models.GetFileParams{Path: item.Path, Version: version})
			require.NoError(t, err)
			whole, err := io.ReadAll(content)
			require.NoError(t, err)
			content.Close()
			all[item.Path] = string(whole)
		}
	}
	return all
}

// randomCommits turn files into folders and text into binaries, and rename by letter case.
func randomCommits(random *rand.Rand, count int) (commits []files) {
	for i := range count {
		commit := files{"count.txt": fmt.Sprint(i % 2)}
		for _, rivals := range [][]string{{"a", "A", "a/b", "a/b/c.md"}, {"문서/x.pdf", "문서/y.md"}, {"z"}} {
			if random.IntN(4) > 0 {
				commit[rivals[random.IntN(len(rivals))]] = []string{"", "text\n", "other\r\n", "\x00binary", "\x00\xff"}[random.IntN(5)]
			}
		}
		commits = append(commits, commit)
	}
	return commits
}

func TestImport(t *testing.T) {
	server := harness.Start(t, harness.Options{})

	t.Run("each commit lands once, however often replies are lost", func(t *testing.T) {
		server.Admin().CreateProject("lossy")
		random := rand.New(rand.NewPCG(1, 2))
		commits := randomCommits(random, 40)
		dir := gitRepository(t, commits...)
		lossy := connect(t, server, "lossy", func() error { return []error{nil, nil, io.ErrUnexpectedEOF}[random.IntN(3)] })
		interruptions := 0
		for _, err := importInto(t, lossy, dir); err != nil; _, err = importInto(t, lossy, dir) {
			require.Equal(t, shell.StatusOutcomeUnknown, shell.Explain(err).Status, "%v", err)
			interruptions++
			require.LessOrEqual(t, interruptions, len(commits))
		}
		assert.Greater(t, interruptions, 5)

		history, err := bothy.Collect(lossy.History(t.Context(), models.ListHistoryParams{}))
		require.NoError(t, err)
		require.Len(t, history, len(commits)+1)
		assert.Equal(t, "café", history[0].Message)
		assert.EqualValues(t, 1500000000, history[0].AuthoredAt.Unix())
		for i, want := range commits {
			assert.Equal(t, want, filesAt(t, lossy, new(int64(i+1))), "version %d", i+1)
		}
	})

	t.Run("an edit made meanwhile is never replaced", func(t *testing.T) {
		server.Admin().CreateProject("busy")
		dir := gitRepository(t, files{"a.md": "1\n"}, files{"a.md": "1\n", "b.md": "1\n"}, files{"a.md": "2\n", "b.md": "1\n"})
		person := connect(t, server, "busy", nil)
		busy := connect(t, server, "busy", func() error {
			_, err := person.Submit(t.Context(), models.Submission{Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "a.md", Text: new("mine\n")}}})
			return err
		})
		for range 2 {
			_, err := importInto(t, busy, dir)
			require.Error(t, err)
			assert.Equal(t, shell.StatusConflict, shell.Explain(err).Status, "%v", err)
		}
		assert.Equal(t, files{"a.md": "1\nmine\nmine\n", "b.md": "1\n"}, filesAt(t, person, nil))
	})

	t.Run("attributes that keep a binary out of LFS are found first", func(t *testing.T) {
		server.Admin().CreateProject("filtered")
		repo := connect(t, server, "filtered", nil)
		first := files{"d/early.key": "\x00", "d/text.key": "text", "d/kept.key": "\x00", "other.key": "\x00"}
		second := maps.Clone(first)
		second["d/.gitattributes"] = "*.key filter=crypt\r\n/kept.key filter=lfs\r\nfolder/ -filter\n"
		third := maps.Clone(second)
		third["d/e/late.key"] = "\x00"
		options := gitimport.Options{Dir: gitRepository(t, first, second, third), Ref: "main", SkipRefused: true}
		result, err := gitimport.Run(t.Context(), &shell.Shell{}, repo, options)
		require.NoError(t, err)
		require.Len(t, result.Skipped, 2)
		assert.Equal(t, []string{"d/early.key", "d/e/late.key"}, []string{result.Skipped[0].Path, result.Skipped[1].Path})

		fourth := maps.Clone(third)
		fourth[".gitattributes"] = "other.key -filter\n"
		options.Dir = gitRepository(t, first, second, third, fourth)
		_, err = gitimport.Run(t.Context(), &shell.Shell{}, repo, options)
		require.Error(t, err, "a file that has landed cannot be skipped")
		assert.Contains(t, shell.Explain(err).Text(), `"other.key" is binary or large, but .gitattributes`)
	})

	t.Run("a later import passes the deletion of a skipped file", func(t *testing.T) {
		server.Admin().CreateProject("skipping")
		repo, first, second := connect(t, server, "skipping", nil), files{"a": "1", ".lfsconfig": "x"}, files{"a": "2"}
		for _, dir := range []string{gitRepository(t, first), gitRepository(t, first, second)} {
			_, err := gitimport.Run(t.Context(), &shell.Shell{}, repo, gitimport.Options{Dir: dir, Ref: "main", SkipRefused: true})
			require.NoError(t, err)
		}
		assert.Equal(t, second, filesAt(t, repo, nil))
	})

	t.Run("all that the server refuses in old commits is listed, and nothing lands", func(t *testing.T) {
		server.Admin().CreateProject("strict")
		repo := connect(t, server, "strict", nil)
		_, err := repo.PatchContract(t.Context(), models.ContractPatch{MaxFileBytes: new(int64(200))})
		require.NoError(t, err)
		long := strings.Repeat("too long", 30)
		// The server refuses the first two one at a time, because it meets them while it moves them to LFS.
		bad := files{"a.pdf": long, "b.pdf": long, "c": "\x00" + long, "d/.gitattributes": strings.Repeat("x", 3000),
			"e": "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 1\nmore\n"}
		_, err = importInto(t, repo, gitRepository(t, files{"fine": "1"}, bad, files{"fine": "2"}))
		var refusal *bothy.Problem
		require.ErrorAs(t, err, &refusal)
		rules := map[string]string{}
		for _, violation := range refusal.Violations {
			rules[violation.Path] = violation.Rule
		}
		assert.Equal(t, map[string]string{"a.pdf": "max_file_bytes", "b.pdf": "max_file_bytes", "c": "max_file_bytes", "d/.gitattributes": "attributes", "e": "pointer"}, rules)
		assert.Empty(t, filesAt(t, repo, nil))
	})

	t.Run("a limit that only an old commit passes is found first", func(t *testing.T) {
		server.Admin().CreateProject("small")
		repo := connect(t, server, "small", nil)
		_, err := repo.PatchContract(t.Context(), models.ContractPatch{MaxFiles: new(int64(4))})
		require.NoError(t, err)
		_, err = importInto(t, repo, gitRepository(t, files{"a": "1"}, files{"a": "1", "b": "2", "c": "3"}, files{"a": "1"}))
		require.True(t, bothy.HasCode(err, bothy.CodeContractViolation), "%v", err)
		assert.Contains(t, shell.Explain(err).Text(), "would reach 5, and its max_files is 4")
		assert.Empty(t, filesAt(t, repo, nil))
	})
}
