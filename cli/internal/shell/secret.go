package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Secret reads one line from standard input, with a prompt and no echo on a terminal.
// An argument would show in the list of processes.
func (s *Shell) Secret(ctx context.Context, prompt string) (string, error) {
	if s.secrets == nil {
		s.secrets = bufio.NewReader(io.LimitReader(s.In, 16<<10))
	}
	read := func() (string, error) { return s.secrets.ReadString('\n') }
	if IsTerminal(s.In) {
		terminal := int(s.In.(*os.File).Fd())
		state, err := term.GetState(terminal)
		if err != nil {
			return "", err
		}
		defer term.Restore(terminal, state) //nolint:errcheck // Only an interrupted read needs it.
		s.Notef("%s: ", prompt)
		defer s.Notef("\n")
		read = func() (string, error) {
			line, err := term.ReadPassword(terminal)
			return string(line), err
		}
	}
	var line string
	done := make(chan error, 1)
	go func() { // If the read is interrupted, this ends with the process.
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), nil
	}
}
