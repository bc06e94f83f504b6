package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// These are for each checkout. The plugin's own timeouts allow for two, so that a slow server is reported and not just cut off.
const (
	syncTimeout   = 15 * time.Second
	submitTimeout = 4 * time.Minute
	// syncPatience is short because the user is waiting.
	syncPatience = 3 * time.Second
)

// message says nothing of the work, since anything taken from the conversation could be private.
const message = "Save the work of a coding agent's turn"

// memory is what one call leaves for the next, in the same session and checkout.
type memory struct {
	// Told is the last version that the agent knows of, apart from those in Own, which the hook submitted.
	Told int64   `json:"told"`
	Own  []int64 `json:"own,omitempty"`
	// HandedBack means that a failed submit went back to the agent in this turn. Unsent means that the last submit failed.
	HandedBack bool `json:"handed_back,omitempty"`
	Unsent     bool `json:"unsent,omitempty"`
}

// turn is one event in one checkout.
type turn struct {
	sh       *shell.Shell
	event    event
	location checkout.Location
	memory   memory
	// known is false on a session's first event.
	known bool
}

func newTurn(sh *shell.Shell, e event, location checkout.Location) *turn {
	t := &turn{sh: sh, event: e, location: location}
	t.known = sh.Memos("hook-v1").Load(t.memoName(), &t.memory)
	return t
}

func (t *turn) memoName() string { return t.event.Session + "\n" + t.location.Root }

func (t *turn) remember() bool { return t.sh.Memos("hook-v1").Store(t.memoName(), t.memory) == nil }

func (t *turn) run(ctx context.Context) answer {
	if t.event.Name == beforeTurn {
		ctx, cancel := context.WithTimeout(ctx, syncTimeout)
		defer cancel()
		return t.before(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, submitTimeout)
	defer cancel()
	return t.after(ctx)
}

func (t *turn) connect(location checkout.Location) (*bothy.Client, error) {
	client, err := t.sh.ClientFor(location.URL)
	if err == nil && t.event.Name == beforeTurn {
		client = client.With(bothy.WithPatience(syncPatience))
	}
	return client, err
}

func (t *turn) inCheckout(ctx context.Context, do func(*checkout.Checkout) error) (checkout.Report, error) {
	report, err := checkout.Run(ctx, t.location.Root, checkout.Config{Connect: t.connect, Token: func() string {
		login, _ := t.sh.Login(t.location.URL) // Connect reports the error.
		return login.Token
	}}, do)
	if !t.known {
		t.memory.Told = report.Previous
	}
	for _, landing := range report.Landings {
		if landing.Changed {
			t.memory.Own = append(t.memory.Own, landing.Version)
		}
	}
	return report, err
}

func (t *turn) before(ctx context.Context) (said answer) {
	report, err := t.inCheckout(ctx, func(c *checkout.Checkout) error { return c.Sync(ctx, checkout.SyncOptions{}) })
	var notes notes
	if t.memory.Unsent && len(report.Landings) == 0 {
		notes.add("The submit after your last turn failed, so that work may be only here. bothy status shows it.")
	}
	if err != nil {
		notes.add("The sync failed, so files may be out of date. Carry on, and say so if it matters. %s", describe(err))
		said.toUser = "Bothy could not sync. " + describe(err)
	} else {
		t.addNews(ctx, &notes, report)
	}
	notes.addProblems(report)
	t.memory.HandedBack, t.memory.Unsent = false, false
	t.remember()
	if !t.known {
		said.toAgent = t.heading() + " Others work in it too. It is synced before each of your turns, and submitted after it. bothy guide explains it.\n" + notes.String()
	} else if len(notes) > 0 {
		said.toAgent = t.heading() + "\n" + notes.String()
	}
	return said
}

// addNews lists the versions that the agent has not been told of, including those that a submit or a watch brought in.
func (t *turn) addNews(ctx context.Context, notes *notes, report checkout.Report) {
	versions, more, err := t.othersVersions(ctx, report.Version)
	if err != nil {
		notes.add("Others may have changed files. See: bothy log --since %d", t.memory.Told)
		return
	}
	if len(versions) > 0 {
		notes.add("These versions have landed since your last turn began, newest first. Read a changed file again before you rely on it.")
		notes.addVersions(versions, more, fmt.Sprintf("bothy log --since %d", t.memory.Told))
	}
	t.memory.Told, t.memory.Own = report.Version, nil
}

func (t *turn) othersVersions(ctx context.Context, head int64) (versions []models.HistoryItem, more bool, _ error) {
	if head <= t.memory.Told {
		return nil, false, nil
	}
	client, err := t.connect(t.location)
	if err != nil {
		return nil, false, err
	}
	params := models.ListHistoryParams{Version: &head, SinceVersion: &t.memory.Told, Limit: new(mostVersions + 2)}
	for item, err := range client.Repo(t.location.Project, t.location.Repo).History(ctx, params) {
		switch {
		case err != nil:
			return nil, false, err
		case slices.Contains(t.memory.Own, item.Version):
		case len(versions) == mostVersions:
			return versions, true, nil
		default:
			versions = append(versions, item)
		}
	}
	return versions, false, nil
}

func (t *turn) after(ctx context.Context) answer {
	report, err := t.inCheckout(ctx, func(c *checkout.Checkout) error {
		return c.Submit(ctx, checkout.SubmitOptions{Message: message, Except: t.privatePaths()})
	})
	t.memory.Unsent = err != nil || len(report.Conflicts) > 0
	if !t.memory.Unsent {
		t.remember()
		if n := len(report.Landings); n > 0 && report.Landings[n-1].Changed {
			return answer{toUser: fmt.Sprintf("Bothy: submitted as version %d.", report.Landings[n-1].Version)}
		}
		return answer{}
	}
	cause := phrase.Count(len(report.Conflicts), "conflict") + " to resolve: see bothy status."
	if err != nil {
		cause = describe(err)
	}
	said := answer{toUser: "Bothy: the submit failed, and the work stays in the checkout. " + cause}
	// The agent can do nothing about an outage. Another hook may have continued the turn, so the memory decides where there is one.
	handedBack := t.memory.HandedBack
	t.memory.HandedBack = handedBack || !isOutage(err)
	if remembered := t.remember(); isOutage(err) || t.event.Continued && (handedBack || !remembered) {
		return said
	}
	var notes notes
	if err != nil {
		notes.add("%s", cause)
	}
	notes.addProblems(report)
	said.toAgent = t.heading() + " Your work was NOT submitted.\n" + notes.String() +
		`Fix that, and run: bothy submit -m "WHAT AND WHY". If you cannot, tell the user that the work is not saved, and why.`
	return said
}

// privatePaths are where Claude Code keeps one person's settings and conversations. It hides
// some of them from Git with the global ignore file, which a checkout does not read.
func (t *turn) privatePaths() (paths []string) {
	project := cmp.Or(t.sh.Getenv("CLAUDE_PROJECT_DIR"), t.event.Dir, t.sh.Dir)
	private := []string{t.sh.Getenv("CLAUDE_CONFIG_DIR"), t.event.Transcript}
	for _, dir := range []string{t.location.Root, project} {
		private = append(private, filepath.Join(dir, ".claude", "settings.local.json"), filepath.Join(dir, "CLAUDE.local.md"))
	}
	if home := t.sh.Getenv("HOME"); home != "" {
		private = append(private, filepath.Join(home, ".claude"), filepath.Join(home, ".claude.json"))
	}
	for _, name := range private {
		if path, err := t.location.RepoPath(project, name); err == nil && name != "" && path != "" {
			paths = append(paths, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (t *turn) heading() string {
	return fmt.Sprintf("%s is a Bothy checkout of %s.", quote(t.location.Root), quote(t.location.Project+"/"+t.location.Repo))
}

func isOutage(err error) bool {
	if err == nil {
		return false
	}
	status := shell.Explain(err).Status
	return status == shell.StatusUnreachable || status == shell.StatusOutcomeUnknown || errors.Is(err, context.DeadlineExceeded)
}
