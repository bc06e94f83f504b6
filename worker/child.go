package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/extract"
)

// The descriptors that a child inherits. Requests come on standard input.
const (
	inputDescriptor = 3 + iota
	outputDescriptor
	replyDescriptor
)

const exitOutOfMemory = 86

// setup is the first message to a child. An empty reply says that it is ready.
type setup struct {
	CacheDir string
	Limits   Limits
}

// request asks for the first Size bytes of the input file to be parsed.
type request struct{ Size int64 }

type reply struct {
	Artifact artifact.Artifact
	// Error is the machine's fault, such as a full disk, and not the document's.
	Error string
}

// RunChild is the whole life of a process started from Config.Command.
// It parses documents until its parent closes standard input or dies.
func RunChild() error {
	messages := json.NewDecoder(os.Stdin)
	var given setup
	if err := messages.Decode(&given); err != nil {
		return fmt.Errorf("this command is for the server to start: %w", err)
	}
	yieldMemoryFirst()
	debug.SetMemoryLimit(given.Limits.MemoryBytes * 3 / 4)
	input, output := os.NewFile(inputDescriptor, "document"), os.NewFile(outputDescriptor, "text")
	replies := json.NewEncoder(os.NewFile(replyDescriptor, "replies"))
	parser := extract.NewParser(given.CacheDir, given.Limits.MemoryBytes/2)
	defer parser.Close()

	var answer reply
	for {
		if err := replies.Encode(answer); err != nil {
			return err
		}
		var asked request
		if err := messages.Decode(&asked); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		// Stopping a little before the parent would kill us saves the text so far.
		limits := document.Limits{Bytes: given.Limits.TextBytes, Time: given.Limits.Time * 5 / 6}
		ctx, parsed := context.WithCancel(context.Background())
		go guard(ctx, given.Limits.MemoryBytes, os.Getppid())
		result, err := parser.Parse(io.NewSectionReader(input, 0, asked.Size), io.NewOffsetWriter(output, 0), limits)
		parsed()
		if answer = (reply{Artifact: result}); err != nil {
			answer.Error = err.Error()
		}
	}
}

// guard ends the process if, during a parse, it outgrows its memory or loses its parent.
func guard(ctx context.Context, memoryBytes int64, parent int) {
	samples := []runtimemetrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	const pace = 20 * time.Millisecond
	for sleep(ctx, pace); ctx.Err() == nil; sleep(ctx, pace) {
		runtimemetrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > uint64(memoryBytes) {
			os.Exit(exitOutOfMemory)
		}
		if os.Getppid() != parent {
			os.Exit(1)
		}
	}
}
