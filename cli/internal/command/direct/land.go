package direct

import (
	"crypto/rand"
	"encoding/json"
	"errors"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// write is one change that is ready to send.
type write struct {
	submission models.Submission
	send       func(key string) (models.WriteResult, error)
}

// land sends a write, and prints the result. If the outcome stays unknown, it saves the write's
// key for the same command to use again, so that running it again takes effect once.
func land(sh *shell.Shell, target shell.Target, w write) error {
	unconfirmed := sh.Memos("unconfirmed-v1")
	key, resent := rand.Text(), false
	if unconfirmed.Prune() {
		name, err := w.identity(sh, target)
		if err != nil {
			return err
		}
		var earlier string
		if resent = unconfirmed.Take(name, &earlier); resent {
			key = earlier
		}
	}
	result, err := w.send(key)
	if err == nil {
		return printResult(sh, target, result, resent)
	}
	if _, unknown := errors.AsType[*bothy.OutcomeUnknownError](err); unknown || resent && !bothy.HasCode(err, bothy.CodeConflict) {
		name, failure := w.identity(sh, target)
		if failure == nil {
			failure = unconfirmed.Store(name, key)
		}
		if failure != nil {
			return shell.Failf("%v", err).WithHint("Look in bothy log before you run the command again, since it could not be remembered: %v.", failure)
		}
	}
	return explain(err)
}

// identity is the same for the same write by the same caller.
func (w write) identity(sh *shell.Shell, target shell.Target) (string, error) {
	login, err := sh.Login(target.Client.URL())
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal([]any{login, target.Repo.String(), w.submission})
	return string(encoded), err
}

func printResult(sh *shell.Shell, target shell.Target, result models.WriteResult, resent bool) error {
	return sh.Result(result, func() {
		switch {
		case !result.Changed:
			sh.Printf("Nothing changed: version %d has it already.\n", result.Version)
		case resent:
			sh.Printf("Saved as version %d, which an earlier command began.\n", result.Version)
		case len(result.Merged) > 0:
			sh.Printf("Saved as version %d, merged with what others changed.\n", result.Version)
		default:
			sh.Printf("Saved as version %d.\n", result.Version)
		}
		if len(result.KeptBoth) > 0 {
			sh.Printf("Note that %s.\n", phrase.KeptBoth)
		}
		if target.Checkout != nil && result.Changed {
			sh.Notef("To get it in this checkout, run: bothy sync\n")
		}
	})
}
