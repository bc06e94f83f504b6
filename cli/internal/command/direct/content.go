package direct

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
)

func put(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "put PATH [FILE]",
		Short: "Create or replace a file",
		Long: `Store FILE, or else standard input, at PATH on the server, as one version. It may be
binary, and of any size that the contract allows.

Without --base, it only creates: if PATH exists, the status is 3. To replace a file,
pass the version at which you read it. That is so inside a checkout too.`,
		Example: "  bothy put -R acme reports/q3.pdf ~/q3.pdf\n  sort names.txt | bothy put -R acme names.txt --base 41",
		Args:    cobra.RangeArgs(1, 2),
	}
	o := addFlags(command).withChoices(command)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		submission, err := o.submission(ctx, target, args[0], "Write", models.Change{Op: models.ChangeOpPut})
		if err != nil {
			return err
		}
		change := &submission.Changes[0]
		if len(args) == 2 && isWorkingFile(sh.Abs(args[1]), target, change.Path) {
			// The checkout would still count the file as unsent, and could add its lines a second time.
			return shell.Usagef("%s is this checkout's own copy of that file", args[1]).WithHint(`Send it with: bothy submit -m "MESSAGE" PATH`)
		}
		content, closeFile, err := openContent(ctx, sh, args[1:])
		if err != nil {
			return err
		}
		defer closeFile()
		upload, err := bothy.NewUpload(change.Path, func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(content, 0, content.Size())), nil
		})
		if err != nil {
			return err
		}
		// The hash also keeps a file that changes while it is sent from landing as a mix.
		change.LFS = &upload.Object
		w := write{submission: submission}
		w.send = func(key string) (models.WriteResult, error) {
			if len(change.Choices) > 0 {
				// Only a submit can say which sides of an Office file to take.
				if err := target.Repo.Upload(ctx, []bothy.Upload{upload}, nil); err != nil {
					return models.WriteResult{}, err
				}
				return target.Repo.Submit(ctx, submission, bothy.WithKey(key))
			}
			params := models.PutFileParams{
				Path: change.Path, Base: submission.Base, Message: &submission.Message, OnStale: &submission.OnStale,
				SHA256: &upload.Object.OID, IdempotencyKey: &key,
			}
			if len(submission.Reads) > 0 {
				params.Reads = &submission.Reads
			}
			return target.Repo.PutFile(ctx, params, content)
		}
		return land(sh, target, w)
	})
}

func isWorkingFile(file string, target shell.Target, path string) bool {
	if target.Checkout == nil {
		return false
	}
	given, givenErr := os.Stat(file)
	working, workingErr := os.Stat(filepath.Join(target.Checkout.Root, path))
	return givenErr == nil && workingErr == nil && os.SameFile(given, working)
}

func appendCommand(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "append PATH",
		Short: "Add standard input to the end of a text file",
		Long: `Add the text on standard input to the end of a file on the server, as one version.
It starts on a line of its own, and the file is created if it is missing.
Any number of writers can append at once.`,
		Example: `  echo "- Sent the offer" | bothy append -R acme log.md`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("append takes one path, and reads the text from standard input: echo TEXT | bothy append PATH")
			}
			return cobra.ExactArgs(1)(command, args)
		},
	}
	o := addFlags(command)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		var text []byte
		err := readInput(ctx, sh, func(input io.Reader) (_ int64, err error) {
			text, err = io.ReadAll(io.LimitReader(input, lfs.MaxTextSize+1))
			return int64(len(text)), err
		})
		switch {
		case err != nil:
			return err
		case len(text) > lfs.MaxTextSize:
			return shell.Failf("standard input has more than the %d MiB that a text file can hold", lfs.MaxTextSize>>20).WithHint("Store it as a new file, with bothy put.")
		case !utf8.Valid(text) || lfs.IsBinary(text):
			return shell.Failf("standard input is not UTF-8 text").WithHint("Convert it with iconv, or store it as a new file with bothy put.")
		}
		return o.submit(ctx, sh, target, args[0], "Append to", models.Change{Op: models.ChangeOpAppend, Text: new(string(text))})
	})
}

// openContent opens the named file, or else standard input. What can be read only once
// goes to a temporary file, so that it can be sent again, and is never sent in part.
func openContent(ctx context.Context, sh *shell.Shell, named []string) (content *io.SectionReader, closeFile func(), err error) {
	var source *os.File
	if len(named) > 0 && named[0] != "-" {
		if source, err = os.Open(sh.Abs(named[0])); err != nil {
			return nil, nil, shell.Failf("%v", err).WithHint("Name the path in the repository first, and then the local file.")
		}
		info, err := source.Stat()
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			return io.NewSectionReader(source, 0, info.Size()), func() { source.Close() }, nil
		}
		defer source.Close()
		if err == nil && info.IsDir() {
			return nil, nil, shell.Usagef("%s is a folder, and put stores one file", named[0]).WithHint("Copy the folder into a checkout, and run bothy submit.")
		}
	}
	spool, err := os.CreateTemp("", "bothy-put-")
	if err != nil {
		return nil, nil, err
	}
	var size int64
	fill := func(input io.Reader) (_ int64, err error) {
		size, err = io.Copy(spool, input)
		return size, err
	}
	// Without a name, the file is gone however the command ends.
	if err = os.Remove(spool.Name()); err == nil && source != nil {
		_, err = fill(source)
	} else if err == nil {
		err = readInput(ctx, sh, fill)
	}
	if err != nil {
		spool.Close()
		return nil, nil, err
	}
	return io.NewSectionReader(spool, 0, size), func() { spool.Close() }, nil
}

// readInput gives standard input to read. No input is an error, since that is what a failed command leaves in a pipe.
func readInput(ctx context.Context, sh *shell.Shell, read func(io.Reader) (int64, error)) error {
	if shell.IsTerminal(sh.In) {
		sh.Notef("Type the text, and end it with Ctrl-D.\n")
	}
	done := make(chan error, 1)
	go func() { // If the read is interrupted, this ends with the process.
		size, err := read(sh.In)
		if size == 0 && err == nil {
			err = shell.Failf("standard input is empty, so nothing was changed").WithHint("Pipe the content in. For an empty file, run: bothy put PATH /dev/null")
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}
