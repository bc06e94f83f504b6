package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/worker/internal/extract"
)

// Renderer draws pages in parser processes of its own, so that a person who waits for
// a page never waits for parsing. Its caller limits how many are drawn at once.
type Renderer struct {
	config   Config
	children *children
}

// NewRenderer needs Source and Command. It starts no process until a page is asked for.
func NewRenderer(config Config) (*Renderer, error) {
	if config.Source == nil || len(config.Command) == 0 {
		return nil, errors.New("a renderer needs a source and a command")
	}
	pool, err := newChildren(config, prometheus.GaugeOpts{Name: "bothy_renderer_processes", Help: "Processes that draw pages, and are alive."})
	return &Renderer{config: pool.config, children: pool}, err
}

// Run stops idle processes, and all of them once ctx ends.
func (r *Renderer) Run(ctx context.Context) error { return r.children.reap(ctx) }

// Render returns a page of a PDF or an image as a PNG. Pages count from 1. If the
// document is the reason that there is none, the error is an artifact.NoImageError.
func (r *Renderer) Render(ctx context.Context, repoID string, document ledger.Document, page, width int) ([]byte, error) {
	if document.Size > r.config.Limits.InputBytes {
		return nil, artifact.NoImageError(fmt.Sprintf("files over %s are not drawn", humanize.IBytes(uint64(r.config.Limits.InputBytes))))
	}
	source, err := r.config.Source.OpenDocument(ctx, repoID, document)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	content := bufio.NewReaderSize(source, extract.HeadBytes)
	head, err := peek(content, document)
	if err != nil {
		return nil, err
	}
	if err := extract.CheckRenderable(head); err != nil {
		return nil, artifact.NoImageError(err.Error())
	}

	parser, err := r.children.take(ctx)
	if err != nil {
		return nil, err
	}
	defer r.children.release(parser)
	if err := parser.loadChecked(content, document); err != nil {
		return nil, err
	}
	answer, err := parser.ask(ctx, request{Size: document.Size, Time: r.config.Limits.Time, Page: page, Width: width})
	if crashed := (*crash)(nil); errors.As(err, &crashed) {
		return nil, artifact.NoImageError(crashed.reason)
	} else if err != nil {
		return nil, err
	} else if answer.NoImage != "" {
		return nil, artifact.NoImageError(answer.NoImage)
	}
	image := make([]byte, answer.ImageSize)
	_, err = io.ReadFull(io.NewSectionReader(parser.output, 0, answer.ImageSize), image)
	return image, err
}
