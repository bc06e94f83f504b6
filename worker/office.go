package worker

import (
	"context"
	"errors"
	"io"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/office"
)

// officeProcesses is how many Office jobs run at once.
const officeProcesses = 2

// Office merges, edits and compares Office files in parser processes of its own, so that a writer never waits for parsing.
type Office struct {
	children *children
	turns    chan struct{}
}

// NewOffice needs Command. It starts no process until there is a job.
func NewOffice(config Config) (*Office, error) {
	pool, err := newChildren(config, prometheus.GaugeOpts{Name: "bothy_office_processes", Help: "Processes that merge, edit and compare Office files, and are alive."})
	return &Office{children: pool, turns: make(chan struct{}, officeProcesses)}, err
}

// Run stops idle processes, and all of them once ctx ends.
func (o *Office) Run(ctx context.Context) error { return o.children.reap(ctx) }

// Do is an office.Engine.
func (o *Office) Do(ctx context.Context, job office.Job) (office.Answer, error) {
	if err := job.CheckSizes(); err != nil {
		return office.Answer{}, err
	}
	select {
	case o.turns <- struct{}{}:
		defer func() { <-o.turns }()
	case <-ctx.Done():
		return office.Answer{}, ctx.Err()
	}
	child, err := o.children.take(ctx)
	if err != nil {
		return office.Answer{}, err
	}
	defer o.children.release(child)
	work := request{Time: o.children.config.Limits.Time, Office: &job}
	for _, file := range job.Files {
		if err := copyFile(io.NewOffsetWriter(child.input, work.Size), file); err != nil {
			return office.Answer{}, err
		}
		work.Size += file.Size
	}
	answer, err := child.ask(ctx, work)
	if crashed, ok := errors.AsType[*crash](err); ok {
		return office.Answer{}, office.UnreadableError(crashed.reason)
	} else if err != nil {
		return office.Answer{}, err
	} else if answer.Office == nil {
		return office.Answer{}, office.UnreadableError(answer.Unreadable)
	}
	if answer.OfficeSize > 0 {
		answer.Office.Result.Content = make([]byte, answer.OfficeSize)
		_, err = child.output.ReadAt(answer.Office.Result.Content, 0)
	}
	return *answer.Office, err
}

func copyFile(to io.Writer, file office.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.CopyN(to, content, file.Size)
	return err
}
