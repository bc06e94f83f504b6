package wordfile_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/worker/internal/wordfile"
)

// programs runs python-docx and LibreOffice in one folder.
type programs struct {
	t                       *testing.T
	folder, python, soffice string
}

func findPrograms(t *testing.T) programs {
	python := testenv.Program(t, "/usr/bin/python3", "install python3-docx")
	if exec.Command(python, "-c", "import docx").Run() != nil {
		testenv.Missing(t, "python-docx", "install python3-docx")
	}
	return programs{t, t.TempDir(), python, testenv.Program(t, "soffice", "install libreoffice-writer")}
}

func (p programs) path(format string, args ...any) string {
	return filepath.Join(p.folder, fmt.Sprintf(format, args...))
}

func (p programs) run(program string, args ...string) []byte {
	p.t.Helper()
	command := exec.Command(program, args...)
	testenv.EndWithTests(command)
	command.Stderr = p.t.Output()
	out, err := command.Output()
	if err != nil {
		p.t.Fatalf("%s: %v", program, err)
	}
	return out
}

func (p programs) script(args ...string) []byte {
	return p.run(p.python, append([]string{"testdata/edits.py"}, args...)...)
}

// resave has LibreOffice open some files and save them in the folder "saved".
func (p programs) resave(files ...string) {
	p.run(p.soffice, append([]string{"-env:UserInstallation=file://" + p.path("profile"), "--headless", "--convert-to", "docx", "--outdir", p.path("saved")}, files...)...)
}

func (p programs) saved(file string) string { return p.path("saved/%s", filepath.Base(file)) }

func (p programs) bytes(file string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		p.t.Fatal(err)
	}
	return content
}

func TestRandomEditsOfANewDocument(t *testing.T) {
	p := findPrograms(t)
	p.script("new", p.path("new.docx"))
	p.mergeRandomEdits(4, p.path("new.docx"))
}

func TestRandomEditsOfRealDocuments(t *testing.T) {
	shared := testenv.SharedDocuments(t)
	findPrograms(t).mergeRandomEdits(4, filepath.Join(shared, "testWORD_various.docx"), filepath.Join(shared, "docx_comments.docx"))
}

// mergeRandomEdits has python-docx edit different paragraphs on two sides, of which LibreOffice then saves none, one or both.
// The merge must read as the file does that got both sets of edits. BOTHY_CASES asks for more cases.
func (p programs) mergeRandomEdits(cases int, originals ...string) {
	t := p.t
	more, _ := strconv.Atoi(os.Getenv("BOTHY_CASES"))
	cases = cmp.Or(more, cases)
	p.resave(originals...)
	var bases []string
	for _, original := range originals {
		bases = append(bases, original, p.saved(original))
		if found, err := wordfile.Compare(p.bytes(original), p.bytes(p.saved(original))); err != nil || len(found.Changes) > 0 {
			t.Errorf("saving %s changed it: %+v, %v", original, found.Changes, err)
		}
	}
	p.script(append([]string{"write", p.folder, strconv.Itoa(cases)}, bases...)...)
	var edited, results []string
	for i := range cases {
		edited = append(edited, p.path("%d-theirs.docx", i), p.path("%d-mine.docx", i))
	}
	p.resave(edited...)

	// wanted has the file that each result must read as.
	wanted := map[string]string{}
	keep := func(name, want string, base, theirs, mine []byte) []byte {
		result := merge(t, base, theirs, mine, office.Choices{})
		if result.Conflict != "" {
			t.Errorf("%s: %s %s %+v", name, result.Conflict, result.Why, result.Places)
		} else if err := os.WriteFile(p.path("%s.docx", name), result.Content, 0o600); err != nil {
			t.Fatal(err)
		} else {
			wanted[p.path("%s.docx", name)] = want
		}
		return result.Content
	}
	for i := range cases {
		base, theirs, mine := p.bytes(bases[i%len(bases)]), edited[2*i], edited[2*i+1]
		for j, sides := range [][2]string{{theirs, mine}, {p.saved(theirs), mine}, {theirs, p.saved(mine)}, {p.saved(theirs), p.saved(mine)}} {
			name := fmt.Sprintf("%d-merged-%d", i, j)
			merged := keep(name, p.path("%d-both.docx", i), base, p.bytes(sides[0]), p.bytes(sides[1]))
			if merged != nil {
				keep(name+"-undone", theirs, p.bytes(sides[1]), merged, base)
			}
			if merged != nil && j == i%4 {
				results = append(results, p.path("%s.docx", name))
			}
		}
	}
	p.resave(results...)
	for _, result := range results {
		wanted[p.saved(result)] = wanted[result]
	}
	p.expectAlike(wanted)
}

func (p programs) expectAlike(wanted map[string]string) {
	var files []string
	for got, want := range wanted {
		files = append(files, got, want)
	}
	slices.Sort(files)
	var lines map[string][]string
	if err := json.Unmarshal(p.script(append([]string{"read"}, slices.Compact(files)...)...), &lines); err != nil {
		p.t.Fatal(err)
	}
	for got, want := range wanted {
		a, b := lines[got], lines[want]
		if len(b) > 0 && slices.Equal(a, b) {
			continue
		}
		for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		p.t.Errorf("%s: got %q, want %q", got, a[:min(len(a), 2)], b[:min(len(b), 2)])
	}
}
