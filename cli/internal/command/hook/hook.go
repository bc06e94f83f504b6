// Package hook keeps a checkout in step with a coding agent's turns. It speaks the protocol of Claude Code's hooks.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
)

const (
	beforeTurn = "UserPromptSubmit"
	afterTurn  = "Stop"
	// maxEvent leaves room for a long prompt.
	maxEvent = 64 << 20
)

// event is what the agent's program sends. The prompt and the agent's answer are in it too, and are never read.
type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	// Continued means that some hook has already kept this turn from ending.
	Continued bool `json:"stop_hook_active"`
}

// answer is what one checkout has to say.
type answer struct{ toAgent, toUser string }

type reply struct {
	Decision string        `json:"decision,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	ToUser   string        `json:"systemMessage,omitempty"`
	Context  *addedContext `json:"hookSpecificOutput,omitempty"`
}

type addedContext struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// Command returns the command.
func Command(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Sync before a coding agent's turn, and submit after it",
		Long: `Handle one event of Claude Code's hooks, as JSON on standard input. Bothy's plugin calls this.

On UserPromptSubmit it syncs, and tells the agent what others have changed. On Stop it
submits, and hands a conflict or a refusal back to the agent, once in a turn.
It does nothing for other events, or outside a checkout.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var e event
			if err := json.NewDecoder(io.LimitReader(sh.In, maxEvent)).Decode(&e); err != nil || e.Name == "" {
				// This is no usage error, because status 2 would block the user's prompt.
				return shell.Failf("standard input is not a hook's event").WithHint(`Send JSON that has "hook_event_name" and "cwd".`)
			}
			if e.Name != beforeTurn && e.Name != afterTurn {
				return nil
			}
			if result := handle(command.Context(), sh, e); result != (reply{}) {
				return json.NewEncoder(sh.Out).Encode(result)
			}
			return nil
		},
	}
}

func handle(ctx context.Context, sh *shell.Shell, e event) reply {
	var toAgent, toUser []string
	locations, err := checkouts(sh, e)
	if err != nil {
		toUser = append(toUser, "Bothy: "+describe(err))
	}
	for _, location := range locations {
		said := newTurn(sh, e, location).run(ctx)
		toAgent, toUser = append(toAgent, said.toAgent), append(toUser, said.toUser)
	}
	result := reply{ToUser: joinLines(toUser)}
	switch text := joinLines(toAgent); {
	case text == "":
	case e.Name == beforeTurn:
		result.Context = &addedContext{Event: e.Name, Text: text}
	default:
		result.Decision, result.Reason = "block", text
	}
	return result
}

// checkouts returns the one that the session was started in, and the one that the agent is
// in now if that lies within the session's folder. Any other may be one that it only reads.
func checkouts(sh *shell.Shell, e event) (found []checkout.Location, failure error) {
	current := cmp.Or(e.Dir, sh.Dir)
	dirs := []string{cmp.Or(sh.Getenv("CLAUDE_PROJECT_DIR"), current)}
	if below, err := filepath.Rel(dirs[0], current); err == nil && filepath.IsLocal(below) {
		dirs = append(dirs, current)
	}
	for _, dir := range slices.Compact(dirs) {
		switch location, err := checkout.Find(dir); {
		case errors.Is(err, checkout.ErrNoCheckout), errors.Is(err, fs.ErrNotExist):
		case err != nil:
			failure = err
		case !slices.Contains(found, location):
			found = append(found, location)
		}
	}
	return found, failure
}

func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
