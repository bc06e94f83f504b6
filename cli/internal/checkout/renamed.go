package checkout

import (
	"context"
	"fmt"

	"bothy.example/bothy/clients/bothy"
)

// followRename makes the checkout call its repository by the target's name. It refuses a name of any other repository.
func (c *Checkout) followRename(ctx context.Context, target Location) error {
	client, err := c.connect()
	if err != nil {
		return err
	}
	named, err := client.Repo(target.Project, target.Repo).Locate(ctx)
	if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) {
		return err
	}
	if err != nil || named.RepoID != c.store.RepoID {
		return &Error{
			Cause: fmt.Sprintf("%s is a checkout of %s/%s", target.Root, c.store.Project, c.store.Repo),
			Hint:  fmt.Sprintf("Name another folder: bothy checkout %s/%s DIR", target.Project, target.Repo),
		}
	}
	return c.store.Rename(target.Project, target.Repo)
}
