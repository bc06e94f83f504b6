package catalog

import (
	"context"
	"encoding/json"
)

// Dump is every record, by key.
type Dump map[string]json.RawMessage

// Dump returns the catalog as it was at one moment.
func (c *Catalog) Dump(ctx context.Context) (Dump, error) {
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

// Load fills an empty catalog in one commit. It returns ErrStale if the catalog has been used.
func (c *Catalog) Load(ctx context.Context, dump Dump) error {
	writes := make(map[string][]byte, len(dump))
	for key, value := range dump {
		writes[key] = value
	}
	return c.store.Commit(ctx, 0, writes)
}

// RepoNames maps the id of each repository in a cell to its PROJECT/REPO.
func (c *Catalog) RepoNames(ctx context.Context, cell string) (map[string]string, error) {
	names := map[string]string{}
	err := c.View(ctx, func(tx *Tx) error {
		for id, project := range tx.Projects().All() {
			for _, repo := range tx.Repos(id).All() {
				if repo.Cell == cell {
					names[repo.ID] = project.Name + "/" + repo.Name
				}
			}
		}
		return nil
	})
	return names, err
}
