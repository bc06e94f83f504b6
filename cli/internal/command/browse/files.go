// Package browse has the commands that read a repository on the server, with or without a checkout.
package browse

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
	"bothy.example/bothy/internal/textcode"
)

const (
	listLimit    = 50
	maxJSONBytes = 32 << 20
	versionUsage = "read version `N` (default: the head)"
)

// Commands returns the commands.
func Commands(sh *shell.Shell) []*cobra.Command {
	return []*cobra.Command{ls(sh), cat(sh), manifest(sh), search(sh), explore(sh), ask(sh)}
}

func ls(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "ls [PATH]", Short: "List a folder on the server", Args: cobra.MaximumNArgs(1)}
	var params models.ListTreeParams
	shell.VersionFlag(command, &params.Version, "version", versionUsage)
	recursive := command.Flags().BoolP("recursive", "r", false, "list every file below")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		params.Path, err = target.Scope(append(args, "."))
		if err != nil {
			return err
		}
		params.Recursive = shell.Optional(*recursive)
		return shell.Table(sh, target.Repo.Tree(ctx, params), limit, "No files", func(item models.TreeItem) []string {
			return []string{report.Entry(item)}
		})
	})
}

func cat(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "cat PATH",
		Short: "Print a file from the server, or a document's text",
		Long: `Print a file's real bytes from the server. With --text or --pages, print a document's parsed
text instead, without downloading the document. PDFs, slides and sheets have pages; Word files,
HTML and mail do not. With --image, print one page of a PDF, or an image, as a PNG. With --cells,
print a workbook's exact values and formulas, which its parsed text rounds and leaves out.`,
		Example: `  bothy cat plan.md --version 37
  bothy cat reports/q3.pdf --pages 7-9
  bothy cat reports/q3.pdf --pages 7 --image > page.png
  bothy cat model.xlsx --cells --range 'Plan!A1:D20'
  bothy cat reports/q3.pdf > copy.pdf`,
		Args: cobra.ExactArgs(1),
	}
	var version *int64
	shell.VersionFlag(command, &version, "version", versionUsage)
	pages := command.Flags().String("pages", "", "print the text of these `PAGES`, slides or sheets, such as 2,7-9")
	text := command.Flags().Bool("text", false, "print a document's parsed text")
	image := command.Flags().Bool("image", false, "print a picture of one page, as a PNG")
	width := command.Flags().Int("width", 1200, "make the picture `N` pixels wide")
	cells := command.Flags().Bool("cells", false, "print a workbook's exact values and formulas")
	cellRange := command.Flags().String("range", "", "print only these `CELLS`: a sheet, or Sheet!A1:C9")
	command.MarkFlagsMutuallyExclusive("text", "image", "cells")
	command.MarkFlagsMutuallyExclusive("pages", "cells")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		path, err := target.File(args[0])
		if err != nil {
			return err
		}
		var content *bothy.Content
		switch {
		case *cells || *cellRange != "":
			return printCells(ctx, sh, target.Repo, models.GetCellsParams{Path: path, Version: version, Range: shell.Optional(*cellRange)})
		case *image:
			content, err = openImage(ctx, sh, target.Repo, models.GetPageParams{Path: path, Version: version, Width: width}, *pages)
		case *text || *pages != "":
			content, err = target.Repo.Text(ctx, models.GetTextParams{Path: path, Version: version, Pages: shell.Optional(*pages)})
			if *pages != "" && bothy.HasCode(err, bothy.CodeInvalidRequest) {
				failure := shell.Explain(err)
				return failure.WithHint("%s", strings.TrimSpace(failure.Hint+" --text in place of --pages prints it all."))
			}
		default:
			content, err = target.Repo.File(ctx, models.GetFileParams{Path: path, Version: version})
		}
		if err != nil {
			return err
		}
		defer content.Close()
		if sh.JSON {
			return printAsJSON(sh, path, content)
		}
		if shell.IsTerminal(sh.Out) {
			return printDecoded(sh, path, content)
		}
		return sh.Content(content)
	})
}

// printDecoded shows a file to a person, a part at a time since it may be huge.
func printDecoded(sh *shell.Shell, path string, content io.Reader) error {
	decoded := bufio.NewReader(textcode.NewReader(content))
	guessed := false
	for first := true; ; first = false {
		part, err := readPart(decoded)
		if first && lfs.IsBinary(part) {
			return shell.Failf("%s is not text", path).WithHint("Redirect it to a file or, for a document, pass --text.")
		}
		text, certain := textcode.DecodeLines(part)
		guessed = guessed || !certain
		if err := sh.Content(bytes.NewReader(text)); err != nil {
			return err
		}
		if err != nil || len(part) == 0 {
			if guessed {
				sh.Notef("Note: %s\n", textcode.Guess)
			}
			return err
		}
	}
}

// readPart reads a large part of a text that ends with a whole character. It is empty at the end.
func readPart(text *bufio.Reader) ([]byte, error) {
	part, err := io.ReadAll(io.LimitReader(text, 1<<20))
	for range utf8.UTFMax - 1 {
		next, _ := text.Peek(1)
		if len(next) == 0 || utf8.RuneStart(next[0]) && next[0] != '\n' {
			break
		}
		part = append(part, next[0])
		_, _ = text.Discard(1) // Peek has shown that the byte is there.
	}
	return part, err
}

func printAsJSON(sh *shell.Shell, path string, content *bothy.Content) error {
	whole, err := io.ReadAll(io.LimitReader(content, maxJSONBytes+1))
	if err != nil {
		return err
	}
	if len(whole) > maxJSONBytes {
		return shell.Failf("%s is larger than the %s that --json prints", path, phrase.Size(maxJSONBytes)).WithHint("Leave --json out, and redirect it to a file.")
	}
	result := map[string]any{"path": path, "version": content.Version}
	if utf8.Valid(whole) {
		result["text"] = string(whole)
	} else {
		result["base64"] = whole
	}
	return sh.Result(result, nil)
}
