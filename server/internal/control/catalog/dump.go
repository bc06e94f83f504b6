package catalog

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
)

// Dump is every record, by key.
type Dump map[string]json.RawMessage

// Dump returns the catalog as it was at one moment.
func (c *Catalog) Dump(ctx context.Context) (dump Dump, err error) {
	err = c.View(ctx, func(*Tx) (err error) {
		dump, err = c.entries(ctx)
		return err
	})
	maps.DeleteFunc(dump, func(key string, _ json.RawMessage) bool { return strings.HasPrefix(key, ownPrefix) })
	return dump, err
}

func (c *Catalog) entries(ctx context.Context) (Dump, error) {
	entries, err := c.store.All(ctx)
	if err != nil {
		return nil, outage(err)
	}
	dump := make(Dump, len(entries))
	for _, entry := range entries {
		dump[entry.Key] = entry.Value
	}
	return dump, nil
}

// IsEmpty reports whether the store lacks the user that every server starts with, whatever the journal says.
func (c *Catalog) IsEmpty(ctx context.Context) (bool, error) {
	admin, err := read[User](ctx, c.store, Key(users, AdminName))
	return admin.ID == "", err
}

// RepoNames maps the id of each repository in a cell to its PROJECT/REPO.
func (c *Catalog) RepoNames(ctx context.Context, cell string) (map[string]string, error) {
	names := map[string]string{}
	err := c.View(ctx, func(tx *Tx) error {
		for id, project := range tx.Projects().All() {
			for _, repo := range tx.AllRepos(id) {
				if repo.Cell == cell {
					names[repo.ID] = project.Name + "/" + repo.Name
				}
			}
		}
		return nil
	})
	return names, err
}

// AllRepos lists a project's repositories by name, and then its deleted ones.
func (tx *Tx) AllRepos(projectID string) (repos []Repo) {
	for _, table := range []Table[Repo]{tx.Repos(projectID), tx.DeletedRepos(projectID)} {
		for _, repo := range table.All() {
			repos = append(repos, repo)
		}
	}
	return repos
}
