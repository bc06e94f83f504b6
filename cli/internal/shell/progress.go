package shell

import (
	"fmt"
	"sync"
	"time"

	"bothy.example/bothy/internal/phrase"
)

const (
	redrawEvery = 100 * time.Millisecond
	clearLine   = "\r\x1b[K"
)

// Progress is one line on standard error that redraws itself, on a terminal only.
// It is safe for concurrent use.
type Progress struct {
	shell *Shell
	label string
	shown bool

	mu    sync.Mutex
	drawn time.Time
}

// Progress starts a line such as "Uploading". Call Done before printing anything else.
func (s *Shell) Progress(label string) *Progress {
	return &Progress{shell: s, label: label, shown: IsTerminal(s.Err) && s.Getenv("TERM") != "dumb"}
}

// Bytes shows how much of a transfer is done. It is a bothy.Progress.
func (p *Progress) Bytes(done, total int64) {
	p.draw(func() string {
		return fmt.Sprintf("%s of %s (%d%%)", phrase.Size(done), phrase.Size(total), 100*done/max(total, 1))
	})
}

// Steps shows how many things are done.
func (p *Progress) Steps(done, total int) {
	p.draw(func() string { return fmt.Sprintf("%d of %d", done, total) })
}

// Done clears the line.
func (p *Progress) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.drawn.IsZero() {
		fmt.Fprint(p.shell.Err, clearLine)
	}
	p.drawn = time.Time{}
}

func (p *Progress) draw(state func() string) {
	if !p.shown {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.drawn) >= redrawEvery {
		p.drawn = time.Now()
		fmt.Fprintf(p.shell.Err, "%s%s: %s", clearLine, phrase.Line(p.label), state())
	}
}
