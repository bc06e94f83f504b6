package read

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
)

// Audit returns one page of the repository's part of the audit log, for an owner.
func (r *Reader) Audit(query audit.Query) (models.AuditPage, error) {
	if err := r.grant.CheckOwn(); err != nil {
		return models.AuditPage{}, err
	}
	page := query.Page(r.repository.Journal.Audit())
	for i := range page.Items {
		page.Items[i].Repo = r.grant.Repo.Name
	}
	return page, nil
}
