package checkout_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
)

var modelSeeds = flag.Int("model-seeds", 4, "how many histories the model test plays") //nolint:gochecknoglobals // A flag is one.

// TestModel has several checkouts edit, move, delete, sync, submit and die at random,
// while the repository compacts. Every line is unique. Unless someone who had it on
// disk removed it, it must end up in the head, or in the backup of a reported conflict.
func TestModel(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := server.project(t, nil)
			p.contract(models.ContractPatch{CompactAfter: new(int64(12)), KeepCommits: new(int64(3)), KeepHours: new(int64(0))})
			m := &model{t: t, random: rand.New(rand.NewPCG(uint64(seed), 7)), owed: map[string]bool{}}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(m.story, "\n"))
				}
			}()
			sandboxes := []*sandbox{p.checkout(), p.checkout(), p.checkout("docs")}
			for turn := range 250 {
				if turn%5 == 0 {
					sandboxes[m.actor].rewriteState()
				}
				m.actor = m.random.IntN(len(sandboxes))
				m.act(sandboxes[m.actor])
			}
			m.check(p, sandboxes)
		})
	}
}

type model struct {
	t      *testing.T
	random *rand.Rand
	actor  int
	lines  int
	// owed holds the lines that must survive.
	owed  map[string]bool
	story []string
}

func (m *model) tell(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf("%d: ", m.actor)+fmt.Sprintf(format, args...))
}

func (m *model) newLine() string {
	m.lines++
	line := fmt.Sprintf("line %d\n", m.lines)
	m.owed[line] = true
	return line
}

// somePath may be a file where another checkout has a folder.
func (m *model) somePath() string {
	paths := []string{"log.md", "docs/a.md", "docs/b.md", "docs/c.py", "d.py", "docs/e", "docs/e/f.md", "g.bin", "docs/h.bin"}
	return paths[m.random.IntN(len(paths))]
}

func isFile(s *sandbox, path string) bool {
	info, err := os.Lstat(s.abs(path))
	return err == nil && !info.IsDir()
}

func isFree(s *sandbox, path string) bool {
	_, err := os.Lstat(s.abs(path))
	return os.IsNotExist(err)
}

func hasMarkers(text string) bool { return strings.Contains(text, "<<<<<<<") }

func (m *model) act(s *sandbox) {
	switch path, roll := m.somePath(), m.random.IntN(100); {
	case roll < 42:
		m.edit(s, path)
	case roll < 48:
		to := m.somePath()
		if isFile(s, path) && isFree(s, to) && !strings.HasPrefix(to, path) && strings.HasSuffix(path, ".bin") == strings.HasSuffix(to, ".bin") && !hasMarkers(s.read(path)) {
			m.tell("move %s to %s", path, to)
			s.move(path, to)
		}
	case roll < 51:
		if m.readable(s, path) {
			m.tell("delete %s", path)
			for line := range strings.Lines(s.read(path)) {
				delete(m.owed, line)
			}
			s.remove(path)
		}
	case roll < 65:
		m.command(s, "sync", func() checkout.Report { return s.sync() })
	case roll < 90:
		options := checkout.SubmitOptions{Reject: m.random.IntN(4) == 0, OnConflict: checkout.OnConflict(m.random.IntN(3))}
		if isFile(s, path) && m.random.IntN(3) == 0 {
			options.Paths = []string{path}
		}
		m.command(s, fmt.Sprintf("submit %+v", options), func() checkout.Report { return m.submit(s, options) })
	default:
		m.resolve(s)
	}
}

// submit lets a submit of only some paths fail: a path may have gone, or the change may be invalid without the others.
func (m *model) submit(s *sandbox, options checkout.SubmitOptions) checkout.Report {
	report, err := s.try(func(c *checkout.Checkout) error { return c.Submit(m.t.Context(), options) })
	if len(options.Paths) == 0 && options.OnConflict != checkout.Skip {
		require.NoError(m.t, err)
	} else if err != nil {
		m.tell("  refused: %v", err)
	}
	return report
}

// readable fetches a file if it is a pointer, as a careful user would before changing it.
func (m *model) readable(s *sandbox, path string) bool {
	isPointer := func() bool { return isFile(s, path) && lfs.Resembles([]byte(s.read(path))) }
	if isPointer() && s.atStage == nil {
		m.tell("get %s", path)
		_, _ = s.try(func(c *checkout.Checkout) error { return c.Get(m.t.Context(), []string{path}) }) // The path may go as it catches up.
	}
	return isFile(s, path) && !isPointer()
}

func (m *model) edit(s *sandbox, path string) {
	if isFree(s, path) {
		text := m.newLine()
		if strings.HasSuffix(path, ".bin") {
			text = "\x00\n" + text
		}
		m.tell("create %s with %q", path, text)
		s.write(files{path: text})
		return
	}
	if !m.readable(s, path) {
		return
	}
	lines, line := slices.Collect(strings.Lines(s.read(path))), m.newLine()
	switch i := m.random.IntN(len(lines) + 1); {
	case i == len(lines) || m.random.IntN(2) == 0:
		lines = append(lines, line)
	case m.random.IntN(3) == 0 && strings.HasPrefix(lines[i], "line"):
		delete(m.owed, lines[i])
		lines[i] = line
	default:
		lines = slices.Insert(lines, i, line)
	}
	m.tell("edit %s to %q", path, lines)
	s.write(files{path: strings.Join(lines, "")})
}

// command runs with edits at some of its stages, and may die at one.
func (m *model) command(s *sandbox, name string, run func() checkout.Report) {
	m.tell("%s", name)
	troubled := m.random.IntN(2) == 0
	s.killedAt(func(stage feedback.Stage) bool {
		if troubled && m.random.IntN(5) == 0 {
			m.tell("  at %s:", stage)
			m.edit(s, m.somePath())
		}
		dies := troubled && m.random.IntN(8) == 0
		if dies {
			m.tell("  dies at %s", stage)
		}
		return dies
	}, func() {
		report := run()
		m.tell("  version %d, conflicts %v, held %v", report.Version, reasons(report), report.Held)
	})
}

func (m *model) resolve(s *sandbox) {
	// Catching up first means that the conflicts are the ones that resolve will see.
	for _, conflict := range s.sync().Conflicts {
		choice := checkout.Theirs
		if conflict.Markers && conflict.Reason != checkout.EditedMeanwhile && isFile(s, conflict.Path) && hasMarkers(s.read(conflict.Path)) && m.random.IntN(2) == 0 {
			var kept []string
			for line := range strings.Lines(s.read(conflict.Path)) {
				if m.owed[line] && !slices.Contains(kept, line) {
					kept = append(kept, line)
				}
			}
			s.write(files{conflict.Path: strings.Join(kept, "")})
			choice = checkout.AsEdited
		}
		m.command(s, fmt.Sprintf("resolve %s with %d", conflict.Path, choice), func() checkout.Report {
			report, _ := s.try(func(c *checkout.Checkout) error {
				return c.Resolve(m.t.Context(), []string{conflict.Path}, choice, false)
			}) // Resolving one conflict may end another.
			return report
		})
	}
}

func (m *model) check(p *project, sandboxes []*sandbox) {
	for _, s := range sandboxes {
		require.Empty(m.t, s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy}).Conflicts)
	}
	head := p.head()
	for path, text := range head {
		lines := slices.Sorted(strings.Lines(text))
		if !strings.HasPrefix(path, "conflicts/") {
			require.False(m.t, hasMarkers(text), "markers were submitted in %s", path)
			require.Equal(m.t, lines, slices.Compact(slices.Clone(lines)), "a line is doubled in %s", path)
		}
		for _, line := range lines {
			delete(m.owed, line)
		}
	}
	for _, s := range sandboxes {
		s.run(func(c *checkout.Checkout) error {
			return c.Sync(m.t.Context(), checkout.SyncOptions{Only: []string{""}, All: true})
		})
		require.Empty(m.t, s.status())
		require.Equal(m.t, head, s.disk())
		for _, text := range s.disk(".bothy", "backups") {
			for line := range strings.Lines(text) {
				delete(m.owed, line)
			}
		}
	}
	require.Empty(m.t, slices.Sorted(maps.Keys(m.owed)), "lines were lost")
}
