// Package shell is what every command is given: streams, environment, a way to
// the server, and one manner of printing results and failures.
package shell

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"
)

// Shell is one run of the program. A test fills it in without a process or a terminal.
type Shell struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	// Dir is the working folder.
	Dir     string
	Version string
	// JSON is set by --json: Out then carries nothing but JSON.
	JSON bool
}

// Abs resolves a path that the user typed.
func (s *Shell) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Dir, path)
}

// Printf writes to standard output, with nothing in it that a terminal would obey.
// Pass text that may hold line ends through Line.
func (s *Shell) Printf(format string, args ...any) {
	fmt.Fprint(s.Out, Safe(fmt.Sprintf(format, args...)))
}

// Notef is Printf to standard error, for what is no part of the result.
func (s *Shell) Notef(format string, args ...any) {
	fmt.Fprint(s.Err, Safe(fmt.Sprintf(format, args...)))
}

// Result prints value as one line of JSON under --json, and otherwise calls text.
func (s *Shell) Result(value any, text func()) error {
	if !s.JSON {
		text()
		return nil
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// What Safe escapes can stand only inside a string, where its escapes are JSON's too.
	_, err := io.WriteString(s.Out, Safe(line.String()))
	return err
}

// Content copies a file or a patch to standard output: byte for byte, unless that is a terminal.
func (s *Shell) Content(content io.Reader) error {
	if IsTerminal(s.Out) {
		return copySafely(s.Out, content)
	}
	_, err := io.Copy(s.Out, content)
	return err
}

// IsTerminal reports whether a person is at the other end of a stream.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
