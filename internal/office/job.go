package office

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

// Op is what a Job does. Its comment lists the job's files, and the field of the Answer that it sets.
type Op string

// The operations.
const (
	// OpMerge takes the base, theirs and mine, and gives a Result.
	OpMerge Op = "merge"
	// OpEdit takes one file, and gives a Result.
	OpEdit Op = "edit"
	// OpCompare takes an earlier and a later version, and gives a Comparison.
	OpCompare Op = "compare"
	// OpTrace takes an earlier and a later version, and gives a Trace.
	OpTrace Op = "trace"
	// OpUnits takes one file, and gives Units.
	OpUnits Op = "units"
	// OpCells takes one workbook, and gives Cells.
	OpCells Op = "cells"
)

// File is the content of an Office file, which is read only once a process is free for it.
type File struct {
	Size int64
	Open func() (io.ReadCloser, error) `json:"-"`
}

// InMemory returns the File that has some content.
func InMemory(content []byte) File {
	return File{int64(len(content)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}
}

// Job is one piece of work for the child process.
type Job struct {
	Op      Op
	Kind    Kind
	Files   []File
	Choices Choices
	Edit    Edit
	Query   CellQuery
}

// Answer is what a Job gives.
type Answer struct {
	Result     Result
	Comparison Comparison
	Trace      Trace
	Units      []Unit
	Cells      CellPage
}

// Engine does jobs. If a file is the reason that it cannot, the error is an UnreadableError.
type Engine func(context.Context, Job) (Answer, error)

// NoWorkers is the Engine of a server process that opens no documents.
func NoWorkers(context.Context, Job) (Answer, error) {
	return Answer{}, UnreadableError(`this server's Git service runs without the role "worker", which opens Office files`)
}

// CheckSizes refuses a job that has a file over MaxFileBytes.
func (j Job) CheckSizes() error {
	for _, file := range j.Files {
		if file.Size > MaxFileBytes {
			return UnreadableError(fmt.Sprintf("it is larger than %d MiB", MaxFileBytes>>20))
		}
	}
	return nil
}
