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

// request asks for the first Size bytes of the input file to be parsed.
type request struct{ Size int64 }

type reply struct {
	Artifact artifact.Artifact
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
		// Stop a little before the parent would kill this process, so that the text so far is kept.
		limits := document.Limits{Bytes: config.Limits.TextBytes, Time: config.Limits.Time * 5 / 6}
		ctx, stopGuard := context.WithCancel(context.Background())
		go guard(ctx, config.Limits.MemoryBytes, os.Getppid())
		result, err := parser.Parse(io.NewSectionReader(input, 0, next.Size), io.NewOffsetWriter(output, 0), limits)
		stopGuard()
		answer = (reply{Artifact: result})
		if err != nil {
			answer.Error = err.Error()
		}
	}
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
