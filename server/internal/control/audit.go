package control

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
)

const (
	// serverLog has what belongs to no project. A project's log is named by the project's id.
	serverLog    = "server"
	auditCounter = "audit"
	// tokenAuditRetention keeps the catalog from growing with every agent run there ever was.
	tokenAuditRetention = 366 * day
)

// record adds what the caller is doing to an audit log.
func (s *Service) record(tx *catalog.Tx, c Caller, log, action, subject string, changes ...audit.Change) {
	// The counter keeps entries in order even if replicas' clocks differ.
	last, _ := tx.Counters().Get(auditCounter)
	moment := max(last+1, s.config.Now().UnixMicro())
	tx.Counters().Put(auditCounter, moment)
	entry := audit.Entry{Actor: c.actor(), TokenID: c.token.ID, Action: action, Subject: subject, Changes: changes}.At(time.UnixMicro(moment))
	if audit.Kind(action) != "token" {
		tx.Audit(log).Put(entry.ID, entry)
		return
	}
	tx.TokenAudit(log).Put(entry.ID, entry)
	dropEntries(tx.TokenAudit(log), audit.Position(s.now().Add(-tokenAuditRetention)))
}

// dropEntries deletes a batch of the entries that are older than a position, and reports whether there were any.
func dropEntries(log catalog.Table[audit.Entry], position string) bool {
	count := 0
	for id := range log.After(position) {
		log.Delete(id)
		count++
		if count == sweepBatch {
			break
		}
	}
	return count > 0
}

// recordNew adds the creation of a secret to the audit log, and returns the secret.
func (s *Service) recordNew(tx *catalog.Tx, c Caller, made models.NewToken) models.NewToken {
	token, _ := tx.Tokens().Get(hashOf(made.Token))
	s.recordToken(tx, c, "create", token)
	return made
}

func (s *Service) recordToken(tx *catalog.Tx, c Caller, verb string, token catalog.Token) {
	kind, changes := "token", audit.Diff(nil, showToken(token))
	switch token.Kind {
	case catalog.Invitation:
		kind, changes = "invitation", audit.Diff(nil, showInvitation(token))
	case catalog.SignInCode:
		kind = "link"
	case catalog.CellToken:
		changes = append(changes, audit.Change{Field: "cell", To: token.Holder[len(cellTokens("")):]})
	}
	// The entry says these already.
	changes = slices.DeleteFunc(changes, func(change audit.Change) bool {
		return slices.Contains([]string{"id", "project", "created_at"}, change.Field) || change.To == "false" ||
			(change.Field == "user" || change.Field == "invited_by") && change.To == c.user.Name
	})
	s.record(tx, c, cmp.Or(token.ProjectID, serverLog), kind+"."+verb, token.ID, changes...)
}

// ListAudit returns one page of a project's audit log, with the entries of its repositories.
func (s *Service) ListAudit(ctx context.Context, c Caller, name string, query audit.Query) (models.AuditPage, error) {
	var own models.AuditPage
	repos, err := view(ctx, s, func(tx *catalog.Tx) ([]PlacedRepo, error) {
		project, err := s.ownedOrDeletedProject(tx, c, name)
		if err != nil {
			return nil, err
		}
		own = readLog(tx, project.ID, query)
		if !query.NeedsRepos() {
			return nil, nil
		}
		return s.placeRepos(tx, c.token.ID, project.Project, tx.AllRepos(project.ID)...)
	})
	if err != nil {
		return models.AuditPage{}, err
	}
	pages, err := askEach(ctx, repos, func(ctx context.Context, repo PlacedRepo) (models.AuditPage, error) {
		return s.config.Repos.Audit(ctx, repo, query)
	})
	return query.Merge(append(pages, own)...), err
}

// ListServerAudit returns one page of the log of users, their own tokens, cells and keys.
func (s *Service) ListServerAudit(ctx context.Context, c Caller, query audit.Query) (models.AuditPage, error) {
	if err := c.checkAdmin(); err != nil {
		return models.AuditPage{}, err
	}
	return view(ctx, s, func(tx *catalog.Tx) (models.AuditPage, error) { return readLog(tx, serverLog, query), nil })
}

func readLog(tx *catalog.Tx, log string, query audit.Query) models.AuditPage {
	tables := []catalog.Table[audit.Entry]{tx.Audit(log)}
	if query.Action == "" || audit.Kind(query.Action) == "token" {
		tables = append(tables, tx.TokenAudit(log))
	}
	var entries []audit.Entry
	for _, table := range tables {
		// The one entry beyond the page shows that there is another page.
		enough := len(entries) + query.Limit + 1
		for _, entry := range table.After(query.Cursor) {
			if query.Matches(entry) {
				entries = append(entries, entry)
			}
			if len(entries) == enough {
				break
			}
		}
	}
	return query.Page(entries)
}

// keepAudit copies a repository's entries to its project's log, so that they outlast the repository.
func (s *Service) keepAudit(ctx context.Context, projectID string, repo PlacedRepo) error {
	for query := (audit.Query{Limit: sweepBatch}); ; {
		page, err := s.config.Repos.Audit(ctx, repo, query)
		if err != nil {
			return err
		}
		err = s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
			if _, exists := tx.Projects().Get(projectID); exists {
				for _, entry := range page.Items {
					tx.Audit(projectID).Put(entry.ID, audit.FromAPI(entry))
				}
			}
			return nil
		})
		if err != nil || page.Next == "" {
			return err
		}
		query.Cursor = page.Next
	}
}
