package checkout_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// longLog returns 100 KB of lines that do not compress well.
func longLog() string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for text.Len() < 100_000 {
		fmt.Fprintf(&text, "é %x %x\n", random.Uint64(), random.Uint64())
	}
	return text.String()
}

// countTraffic returns the bytes of all the bodies that the sandbox has sent and received since.
func (s *sandbox) countTraffic() *int {
	total := new(0)
	count := func(body *io.ReadCloser) {
		data, err := io.ReadAll(*body)
		require.NoError(s.t, err)
		require.NoError(s.t, (*body).Close())
		*total, *body = *total+len(data), io.NopCloser(bytes.NewReader(data))
	}
	s.network = func(request *http.Request) (*http.Response, error) {
		if request.Body != nil {
			count(&request.Body)
		}
		reply, err := http.DefaultTransport.RoundTrip(request)
		if err == nil {
			count(&reply.Body)
		}
		return reply, err
	}
	return total
}

func TestOnlyTheChangeOfALongFileTravels(t *testing.T) {
	t.Parallel()
	server, log := newServer(t), longLog()

	t.Run("when both sides append the same line", func(t *testing.T) {
		p := server.project(t, files{"run.log": log})
		mine, theirs := p.checkout(), p.checkout()
		traffic := mine.countTraffic()
		theirs.append("run.log", "ok\n")
		theirs.submit()
		mine.append("run.log", "ok\n")
		mine.submit()
		theirs.sync()
		assert.Less(t, *traffic, 2000)
		for _, got := range []string{p.head()["run.log"], mine.read("run.log"), theirs.read("run.log")} {
			assert.Equal(t, "ok\nok\n", strings.TrimPrefix(got, log))
		}
	})

	t.Run("and a conflict is still one", func(t *testing.T) {
		p := server.project(t, files{"a.py": log + "x = 1\n" + log})
		s := p.checkout()
		p.put(files{"a.py": log + "x = 2\n" + log})
		s.write(files{"a.py": log + "x = 3\n" + log})
		assert.Len(t, s.submit().Conflicts, 1)
		assert.Equal(t, log+"x = 2\n"+log, p.head()["a.py"])
	})

	t.Run("through more edits than the pack chains", func(t *testing.T) {
		text, random := log, rand.New(rand.NewPCG(3, 4))
		p := server.project(t, files{"a.py": text})
		writer, reader := p.checkout(), p.checkout()
		sent, received := writer.countTraffic(), reader.countTraffic()
		const edits = 110
		for n := range edits {
			// A cut may fall inside a letter.
			start := []int{0, len(text), random.IntN(len(text))}[n%3]
			text = text[:start] + fmt.Sprint("è", n) + text[min(start+random.IntN(50), len(text)):]
			writer.write(files{"a.py": text})
			writer.submit()
			reader.sync()
			require.Equal(t, text, reader.read("a.py"))
		}
		assert.Equal(t, text, p.head()["a.py"])
		assert.Less(t, *sent+*received, edits*2000)
		assert.Less(t, len(reader.read(".bothy/base.0")), 3*len(text))
	})

	t.Run("while a program keeps the file open", func(t *testing.T) {
		p := server.project(t, files{"run.log": log})
		s := p.checkout()
		open, err := os.OpenFile(s.abs("run.log"), os.O_WRONLY|os.O_APPEND, 0)
		require.NoError(t, err)
		defer open.Close()
		p.put(files{"run.log": log + "theirs\n"})
		traffic := s.countTraffic()
		for _, line := range []string{"first\n", "second\n"} {
			s.append("run.log", line)
			s.submit()
		}
		require.NoError(t, open.Close())
		s.sync()
		assert.Less(t, *traffic, 5000)
		assert.ElementsMatch(t, []string{"theirs", "first", "second"}, strings.Fields(strings.TrimPrefix(p.head()["run.log"], log)))
		assert.Equal(t, p.head(), s.disk())
	})

	t.Run("unless the checkout's copy is damaged", func(t *testing.T) {
		p := server.project(t, files{"run.log": log})
		reader, writer := p.checkout(), p.checkout()
		for _, s := range []*sandbox{reader, writer} {
			s.alter(func(_ *worktree.Tree, store *state.Store) {
				entry := store.Edit("run.log")
				entry.Head.Offset--
				entry.Base = entry.Head
			})
		}
		writer.append("run.log", "more\n")
		writer.submit()
		reader.sync()
		assert.Equal(t, "more\n", strings.TrimPrefix(reader.read("run.log"), log))
	})

	t.Run("and a kill at any stage doubles and loses nothing", func(t *testing.T) {
		for n, died := 0, true; died; n++ {
			p := server.project(t, files{"run.log": log})
			s := p.checkout()
			p.put(files{"run.log": log + "theirs\n"})
			s.append("run.log", "ok\n")
			died = s.killedAt(atNth(n), func() { s.submit() })
			s.append("run.log", "ok\n")
			s.submit()
			require.Equal(t, "theirs\nok\nok\n", strings.TrimPrefix(p.head()["run.log"], log), "stage %d", n)
			require.Equal(t, p.head(), s.disk(), "stage %d", n)
		}
	})
}

func TestAStreamedSubmitIsResentAsItWas(t *testing.T) {
	t.Parallel()
	server, log, want := newServer(t), longLog(), files{}
	for n := range 12 {
		want[fmt.Sprint(n, ".log")] = fmt.Sprint(log, n, "\xe9"[:n%2])
	}
	for _, stage := range []feedback.Stage{feedback.StageSaved, feedback.StageSent} {
		p := server.project(t, nil)
		s := p.checkout()
		s.write(want)
		require.True(t, s.killedAt(at(stage), func() { s.submit() }))
		s.write(files{"0.log": "later\n"})
		require.Len(t, s.sync().Landings, 1)
		require.Equal(t, want, p.head())
		require.EqualValues(t, 1, p.version())
	}
}
