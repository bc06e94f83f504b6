package repo

import (
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// create starts a batch with version 0. A cell does this on a repository's first use, from
// what the credential says, so that the control plane never touches storage.
func (b *batch) create(repo access.Repo) error {
	if err := b.store.Init(); err != nil {
		return problem.Outage("the repository's storage", err)
	}
	b.setContract(contract.Preset(repo.Kind))
	editor := b.draft.Edit(gitstore.ID{})
	for path, content := range b.state.Contract.Seed() {
		if err := editor.Set(path, gitstore.NewFile(gitstore.Regular, []byte(content))); err != nil {
			return err
		}
	}
	creator := access.Grant{Repo: repo, Actor: access.Actor{User: repo.CreatedBy}, Write: true}
	steps, _, err := b.checkSteps(creator, []step{{tree: editor.Write(), message: "Create the repository"}})
	if err != nil {
		return err
	}
	return b.advance(creator, steps, repo.CreatedAt)
}

func (b *batch) setContract(to contract.Contract) {
	b.state.Contract, b.swap.Contract, b.changed = to, &to, true
}
