package commit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/secrets"
)

const (
	// maxSecretsShown is how many of one file's secrets a refusal lists.
	maxSecretsShown = 10
	exemptionFix    = "If it is meant to be shared, an owner can add the path to `allow_secrets` in the contract."
)

// secretCheck looks for the secrets that one version adds.
type secretCheck struct {
	*acceptor
	holds *lfsstore.Holds
	step  checkedStep
	// stored holds the secrets that the changed files had before. It is filled on the first find.
	stored map[[sha256.Size]byte]bool
	// movedNames holds the names of the credential files that the version removes, which it may add in another folder.
	movedNames map[string]bool
}

// checkSecrets returns a violation for each secret that some versions would add. It never repeats a secret.
func (a *acceptor) checkSecrets(ctx context.Context, holds *lfsstore.Holds, steps []checkedStep) (violations []models.Violation, err error) {
	for _, step := range steps {
		check := secretCheck{acceptor: a, holds: holds, step: step}
		found, err := check.inMessage()
		// A rollback brings back only what the repository already stores.
		if err == nil && step.Rollback == nil {
			found, err = check.inFiles(ctx, found)
		}
		if err != nil {
			return nil, err
		}
		for _, violation := range found {
			violation.Rule = "secret"
			if !step.Pushed.IsZero() {
				violation.Commit = step.Pushed.String()
			}
			violations = append(violations, violation)
		}
	}
	return violations, nil
}

func (c *secretCheck) inMessage() ([]models.Violation, error) {
	message := c.step.Message
	if !c.step.Pushed.IsZero() {
		// Git keeps all of a message of which the journal keeps the start.
		pushed, err := c.view.Objects.Commit(c.step.Pushed)
		if err != nil {
			return nil, err
		}
		message = pushed.Message
	}
	found := c.scanner.Find([]byte(message))
	if len(found) == 0 {
		return nil, nil
	}
	return []models.Violation{{
		Line: found[0].Line, Message: fmt.Sprintf("the message has %s on line %d", found[0].Kind, found[0].Line), Fix: "Take it out of the message.",
	}}, nil
}

func (c *secretCheck) inFiles(ctx context.Context, violations []models.Violation) ([]models.Violation, error) {
	removed := map[gitstore.ID]bool{}
	c.movedNames = map[string]bool{}
	for _, change := range c.step.report.Changes {
		if !change.After.Exists() {
			removed[change.Before.ID] = true
			if change.Before.ID != gitstore.EmptyBlob() && secrets.IsCredentialFile(change.Path) {
				c.movedNames[path.Base(change.Path)] = true
			}
		}
	}
	for _, change := range c.step.report.Changes {
		if !change.After.Exists() || len(violations) > contract.MaxViolations || pathrule.MatchesAny(c.view.State.Contract.AllowSecrets, change.Path) {
			continue
		}
		if found := c.scanner.Find([]byte(change.Path)); len(found) > 0 && !change.Before.Exists() {
			violations = append(violations, models.Violation{
				PathSHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(change.Path))), Message: "the path of a new file has " + found[0].Kind, Fix: "Rename the file.",
			})
			continue
		}
		if removed[change.After.ID] || change.After.ID == change.Before.ID {
			continue
		}
		found, err := c.inFile(ctx, change)
		if err != nil {
			return nil, err
		}
		violations = append(violations, found...)
	}
	return violations, nil
}

func (c *secretCheck) inFile(ctx context.Context, change contract.Change) (violations []models.Violation, err error) {
	isNew := (!change.Before.Exists() || change.Before.ID == gitstore.EmptyBlob()) && !c.movedNames[path.Base(change.Path)]
	if isNew && change.Blob.Size > 0 && change.After.Mode != gitstore.Symlink && secrets.IsCredentialFile(change.Path) {
		return []models.Violation{{
			Path: change.Path, Message: fmt.Sprintf("%q is a file of credentials, by its name", change.Path),
			Remedy: contract.RemedyAllowSecret, Fix: "Keep it out of the repository, with a line in .gitignore. " + exemptionFix,
		}}, nil
	}
	found, err := c.candidates(ctx, change)
	if err == nil && len(found) > 0 && c.stored == nil {
		err = c.findStored(ctx)
	}
	for _, each := range found {
		if !c.stored[each.Sum] && len(violations) < maxSecretsShown {
			violations = append(violations, models.Violation{
				Path: change.Path, Line: each.Line, Message: fmt.Sprintf("%q has %s on line %d", change.Path, each.Kind, each.Line),
				Remedy: contract.RemedyAllowSecret, Fix: "Take it out, and keep it in an environment variable or an ignored file. " + exemptionFix,
			})
		}
	}
	return violations, err
}

// candidates returns the secrets in and near the part of a file that changed.
func (c *secretCheck) candidates(ctx context.Context, change contract.Change) ([]secrets.Finding, error) {
	if change.Blob.InLFS() && !c.holds.Has(change.Blob.Pointer) {
		return nil, nil
	}
	if change.Blob.InLFS() || !change.Before.Exists() || change.Blob.Size < 4*secrets.MaxLength {
		return c.findIn(ctx, change.Path, change.After)
	}
	before, err := c.view.Objects.Blob(change.Before.ID)
	if err != nil {
		return nil, err
	}
	after, err := c.view.Objects.Blob(change.After.ID)
	start := merge.CommonPrefix(before, after)
	end := len(after) - merge.CommonSuffix(before[start:], after[start:])
	return c.scanner.FindBetween(after, max(start-secrets.MaxLength, 0), min(end+secrets.MaxLength, len(after))), err
}

func (c *secretCheck) findIn(ctx context.Context, name string, file gitstore.Entry) ([]secrets.Finding, error) {
	info, err := c.view.Objects.Stat(file.ID)
	if err != nil {
		return nil, err
	}
	if info.InLFS() {
		return c.holds.Secrets(ctx, c.scanner, name, info.Pointer)
	}
	text, err := c.view.Objects.Blob(file.ID)
	return c.scanner.Find(text), err
}

func (c *secretCheck) findStored(ctx context.Context) error {
	c.stored = map[[sha256.Size]byte]bool{}
	for _, change := range c.step.report.Changes {
		if !change.Before.Exists() {
			continue
		}
		found, err := c.findIn(ctx, change.Path, change.Before)
		if err != nil {
			return err
		}
		for _, each := range found {
			c.stored[each.Sum] = true
		}
	}
	return nil
}
