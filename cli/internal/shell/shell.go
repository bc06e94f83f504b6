// Package shell holds what every command needs: streams, environment, a client of
// the server, and one way to print results and failures.
package shell

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"bothy.example/bothy/internal/phrase"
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

	// secrets keeps what Secret has read ahead, for its next call.
	secrets *bufio.Reader
}

// Abs resolves a path that the user typed.
func (s *Shell) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Dir, path)
}

// Printf writes to standard output, with terminal control characters escaped.
// Pass text that may contain line ends through phrase.Line first.
func (s *Shell) Printf(format string, args ...any) {
	fmt.Fprint(s.Out, phrase.Safe(fmt.Sprintf(format, args...)))
}

// Notef is like Printf, but writes to standard error. It is for messages that are not part of the result.
func (s *Shell) Notef(format string, args ...any) {
	fmt.Fprint(s.Err, phrase.Safe(fmt.Sprintf(format, args...)))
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
	// In JSON, the characters that phrase.Safe escapes can occur only inside strings, and its escapes are valid there.
	_, err := io.WriteString(s.Out, phrase.Safe(line.String()))
	return err
}

// Content copies a file or a patch to standard output: byte for byte, unless that is a terminal.
func (s *Shell) Content(content io.Reader) error {
	if IsTerminal(s.Out) {
		return phrase.CopySafely(s.Out, content)
	}
	_, err := io.Copy(s.Out, content)
	return err
}

// IsTerminal reports whether a person is at the other end of a stream.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
