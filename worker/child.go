package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/extract"
	"bothy.example/bothy/worker/internal/ocr"
)

// The file descriptors that a child inherits. Requests arrive on standard input.
const (
	inputDescriptor = 3 + iota
	outputDescriptor
	replyDescriptor
)

const exitOutOfMemory = 86

// setup is the first message to a child. The child sends an empty reply when it is ready.
type setup struct {
	CacheDir string
	Limits   Limits
}

// request asks for the first Size bytes of the input file to be parsed or, with a Page, to be drawn.
type request struct {
	Size int64
	// Time is when the parent kills the child.
	Time time.Duration
	// OCR reads the scans. Without it they are only counted.
	OCR         ocr.Program
	Page, Width int
	// Office, if set, is the work instead. Its files follow each other in the input file.
	Office *office.Job `json:",omitempty"`
}

type reply struct {
	Artifact artifact.Artifact
	// ImageSize is the size of a page's PNG, and NoImage the reason why there is none.
	ImageSize int64
	NoImage   string
	// Office answers a job, or Unreadable says why it cannot be done. A new file is in the output file, and has OfficeSize bytes.
	Office     *office.Answer `json:",omitempty"`
	OfficeSize int64
	Unreadable string
	// Error reports a failure of the machine, such as a full disk. A bad document is reported in
	// Artifact instead.
	Error string
}

// RunChild is the main function of a process started from Config.Command. It parses documents until
// its parent closes standard input or dies.
func RunChild() error {
	messages := json.NewDecoder(os.Stdin)
	var config setup
	if err := messages.Decode(&config); err != nil {
		return fmt.Errorf("this command is for the server to start: %w", err)
	}
	preferForOOMKill()
	debug.SetMemoryLimit(config.Limits.MemoryBytes * 3 / 4)
	input, output := os.NewFile(inputDescriptor, "document"), os.NewFile(outputDescriptor, "text")
	replies := json.NewEncoder(os.NewFile(replyDescriptor, "replies"))
	parser := extract.NewParser(config.CacheDir, config.Limits.MemoryBytes/2)
	defer parser.Close()

	var answer reply
	for {
		if err := replies.Encode(answer); err != nil {
			return err
		}
		var next request
		if err := messages.Decode(&next); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		ctx, stopGuard := context.WithCancel(context.Background())
		go guard(ctx, config.Limits.MemoryBytes, os.Getppid())
		answer = serve(parser, next, config.Limits, io.NewSectionReader(input, 0, next.Size), io.NewOffsetWriter(output, 0))
		stopGuard()
	}
}

func serve(parser *extract.Parser, work request, limits Limits, file *io.SectionReader, out *io.OffsetWriter) (answer reply) {
	var err error
	if work.Office != nil {
		return serveOffice(*work.Office, file, out)
	} else if work.Page == 0 {
		// Stop a little before the parent would kill this process, so that the text so far is kept.
		answer.Artifact, err = parser.Parse(file, out, document.Limits{Bytes: limits.TextBytes, Time: work.Time * 5 / 6}, work.OCR)
	} else {
		err = parser.Render(file, work.Page, work.Width, out)
		if err != nil && !errors.Is(err, document.ErrMachine) {
			return reply{NoImage: err.Error()}
		}
		answer.ImageSize, _ = out.Seek(0, io.SeekCurrent) // This only reads a counter.
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer
}

// guard exits the process if, during a parse, it exceeds its memory limit or its parent dies.
func guard(ctx context.Context, memoryBytes int64, parent int) {
	samples := []runtimemetrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	const interval = 20 * time.Millisecond
	for tick(ctx, interval) {
		runtimemetrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > uint64(memoryBytes) {
			os.Exit(exitOutOfMemory)
		}
		if os.Getppid() != parent {
			os.Exit(1)
		}
	}
}
