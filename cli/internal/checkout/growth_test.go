package checkout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
)

// numbered returns at least size bytes of lines, each with its number.
func numbered(format string, size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func (p *project) lfsBytes() int64 {
	contract, err := p.repo.Contract(p.t.Context())
	require.NoError(p.t, err)
	return contract.Usage.LFSBytes
}

func TestSharedTextKeepsMergingAsItGrows(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("past the inline limit, and through a rename", func(t *testing.T) {
		p := server.project(t, files{"run.log": "start\n"})
		first, second, long := p.checkout(), p.checkout(), numbered("Step %d went as planned, and nothing more needs saying.\n", 5<<20)
		first.append("run.log", long)
		first.submit()
		second.append("run.log", "second\n")
		second.submit()
		p.change(models.Change{Op: models.ChangeOpAppend, Path: "run.log", Text: new("third\n")})
		first.sync()
		first.move("run.log", "all.log")
		first.append("all.log", "renamed\n")
		first.submit()
		second.append("run.log", "fourth\n")
		second.submit()
		want := "start\n" + long + "second\nthird\nrenamed\nfourth\n"
		assert.True(t, want == p.head()["all.log"] && want == second.read("all.log"))
		assert.Zero(t, p.lfsBytes())
	})

	t.Run("up to a refusal, at every door", func(t *testing.T) {
		p := server.project(t, files{"run.jsonl": "{}\n", "empty.csv": ""})
		first, second := p.checkout(), p.checkout()
		long := numbered(`{"step":%d,"note":"`+strings.Repeat("ok ", 290)+"\"}\n", lfs.MaxTextSize-1000)
		first.append("run.jsonl", long)
		first.submit()
		second.append("run.jsonl", "{\"by\":2}\n")
		second.submit()
		full, more := second.read("run.jsonl"), strings.Repeat("{}\n", 400)
		require.True(t, full == "{}\n"+long+"{\"by\":2}\n")

		second.write(files{"run.jsonl": full + more, "a.md": "work\n"})
		_, inCheckout := second.trySubmit()
		first.append("run.jsonl", more[:lfs.MaxTextSize-len(long)-6]+"\n")
		_, byMerge := first.trySubmit()
		_, byAppend := p.repo.Submit(t.Context(), models.Submission{Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "run.jsonl", Text: &more}}})
		_, byPut := p.repo.Submit(t.Context(), models.Submission{Base: new(p.version()), Changes: []models.Change{bothy.Put("run.jsonl", []byte(full+more))}})
		_, byStream := p.repo.PutFile(t.Context(), models.PutFileParams{Path: "run.jsonl", Base: new(p.version())}, strings.NewReader(full+more))
		for _, err := range []error{inCheckout, byMerge, byAppend, byPut, byStream} {
			assert.True(t, bothy.HasCode(err, bothy.CodeContractViolation), "%v", err)
			assert.ErrorContains(t, err, "at most 32 MiB")
		}
		assert.Equal(t, []string{"refused run.jsonl"}, leftOut(second.submitAsWatch()))
		assert.Zero(t, p.lfsBytes())

		second.move("run.jsonl", "run-1.jsonl")
		second.write(files{"empty.csv": full + more})
		second.submit()
		assert.EqualValues(t, 2*len(full+more), p.lfsBytes())
	})

	t.Run("when it is streamed, and in a diff", func(t *testing.T) {
		p := server.project(t, files{"a.txt": "start\n"})
		p.contract(models.ContractPatch{MaxInlineBytes: new(int64(100))})
		s, long := p.checkout(), numbered("Line %d.\n", 1000)
		_, err := p.repo.PutFile(t.Context(), models.PutFileParams{Path: "a.txt", Base: new(p.version())}, strings.NewReader(long))
		require.NoError(t, err)
		s.sync()
		require.Equal(t, long, s.read("a.txt"))
		s.append("a.txt", "More.\n")
		var binary []bool
		s.run(func(c *checkout.Checkout) error {
			return c.Diff(nil, func(diff checkout.FileDiff) { binary = append(binary, diff.Binary) })
		})
		assert.Equal(t, []bool{false}, binary)
	})
}
