// Package ocr reads the text of scans with tesseract. That program runs outside the WebAssembly sandbox, so it
// is given only pixels that PDFium or Go has decoded, and never a user's file.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"bothy.example/bothy/worker/internal/document"
)

// runLimit is long, because tesseract may yield the processor to all other work.
const runLimit = 5 * time.Minute

// pageMode is how tesseract looks for text.
type pageMode string

const (
	// findBlocks tells columns and pictures apart, but takes some words for pictures and drops them.
	findBlocks pageMode = "3"
	// oneBlock reads every row of ink as a line.
	oneBlock pageMode = "6"
)

// ErrNotInstalled is worded for the manifest, where a user reads it.
var ErrNotInstalled = errors.New("install tesseract on the server (Debian: tesseract-ocr)")

// Program is an installed tesseract. The zero Program reads nothing.
type Program struct {
	Path string
	// Languages are tesseract's names, as in "eng+deu".
	Languages string
	// DataDir is where the languages are, if not in the usual place.
	DataDir string
	// Niceness lowers the program's claim on the processor, as the command nice does.
	Niceness int
}

// Find looks for tesseract on the PATH, and checks that it has the languages. Without one of them, it would
// read on in the others and give wrong letters.
func Find(ctx context.Context, languages string) (Program, error) {
	path, err := exec.LookPath("tesseract")
	if err != nil {
		return Program{}, ErrNotInstalled
	}
	p := Program{Path: path, Languages: languages, DataDir: os.Getenv("TESSDATA_PREFIX")}
	listed, err := p.command(ctx, "--list-langs").Output()
	if err != nil {
		return Program{}, fmt.Errorf("repair the server's tesseract, which does not run (%w)", err)
	}
	installed := strings.Fields(string(listed))
	for language := range strings.SplitSeq(languages, "+") {
		if !slices.Contains(installed, language) {
			return Program{}, fmt.Errorf("install tesseract's language %q on the server (Debian: tesseract-ocr-%s)",
				language, strings.ReplaceAll(language, "_", "-"))
		}
	}
	return p, nil
}

// IsInstalled reports whether a program that was found is still there.
func (p Program) IsInstalled() bool {
	_, err := os.Stat(p.Path)
	return err == nil
}

func (p Program) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.Path, arguments...)
	// More threads use several times the processor, for little gain.
	command.Env = []string{"OMP_THREAD_LIMIT=1"}
	if p.DataDir != "" {
		command.Env = append(command.Env, "TESSDATA_PREFIX="+p.DataDir)
	}
	return command
}

// run gives the words of one reading of a page. It tries again after a pause, since the
// kernel kills tesseract first when memory runs short, and a page that fails stays unread.
func (p Program) run(page *image.Gray, mode pageMode) (words []word, err error) {
	for _, pause := range []time.Duration{0, time.Second, 10 * time.Second} {
		time.Sleep(pause)
		words, err = p.runOnce(page, mode)
		if _, stopped := errors.AsType[*exec.ExitError](err); !stopped {
			break
		}
	}
	return words, err
}

func (p Program) runOnce(page *image.Gray, mode pageMode) ([]word, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	command := p.command(ctx, "stdin", "stdout", "-l", p.Languages, "--dpi", fmt.Sprint(DPI), "--psm", string(mode),
		"-c", "tessedit_create_hocr=1")
	size := page.Rect.Size()
	command.Stdin = io.MultiReader(strings.NewReader(fmt.Sprintf("P5\n%d %d\n255\n", size.X, size.Y)), bytes.NewReader(page.Pix))
	var output bytes.Buffer
	command.Stdout = &output
	command.SysProcAttr = endWithParent()
	// Linux ends the program when the thread that started it ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("%w: start tesseract: %w", document.ErrMachine, err)
	}
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, command.Process.Pid, p.Niceness) // Only a preference.
	if err := command.Wait(); ctx.Err() != nil {
		return nil, fmt.Errorf("tesseract took longer than %s", runLimit)
	} else if err != nil {
		return nil, fmt.Errorf("tesseract stopped: %w", err)
	}
	return parseHOCR(&output)
}
