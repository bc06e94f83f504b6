package command

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/shell"
)

const (
	referencePath = "../../../docs/cli.md"
	// What stands above this line in the reference is written by hand.
	generatedMark = "<!-- The rest is generated: BOTHY_UPDATE=1 go test ./cli/internal/command -run Reference -->\n"
)

func TestReferenceMatchesTheCommands(t *testing.T) {
	current, err := os.ReadFile(referencePath)
	require.NoError(t, err)
	introduction, _, found := strings.Cut(string(current), generatedMark)
	require.True(t, found)

	want := introduction + generatedMark + reference(tree(&shell.Shell{Out: io.Discard, Err: io.Discard}, ""))
	if os.Getenv("BOTHY_UPDATE") != "" {
		require.NoError(t, os.WriteFile(referencePath, []byte(want), 0o666))
		return
	}
	assert.Equal(t, want, string(current), "to regenerate it, see the comment in docs/cli.md")
}

func reference(root *cobra.Command) string {
	var text strings.Builder
	for _, group := range root.Groups() {
		fmt.Fprintf(&text, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, command := range root.Commands() {
			if command.GroupID == group.ID {
				describe(&text, command)
			}
		}
	}
	return text.String()
}

func describe(text *strings.Builder, command *cobra.Command) {
	usage := strings.TrimSuffix(command.UseLine(), " [flags]")
	if !command.Runnable() {
		usage += " COMMAND"
	}
	fmt.Fprintf(text, "\n### %s\n\n```text\n%s\n\n", command.CommandPath(), usage)
	if command.Long != "" {
		fmt.Fprintln(text, command.Long)
	} else {
		fmt.Fprintln(text, command.Short+".")
	}
	if flags := command.NonInheritedFlags().FlagUsages(); flags != "" {
		fmt.Fprint(text, "\n", flags)
	}
	if command.Example != "" {
		fmt.Fprintf(text, "\nFor example:\n%s\n", command.Example)
	}
	fmt.Fprintln(text, "```")
	for _, child := range command.Commands() {
		describe(text, child)
	}
}
