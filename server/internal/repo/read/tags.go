package read

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Tags lists the named versions or, given a name, only the one that has it.
func (r *Reader) Tags(name *string) models.TagList {
	list, tags := models.TagList{Items: []models.Tag{}}, r.history.Tags()
	if name != nil {
		tag, found := tags.Named(*name)
		if !found {
			return list
		}
		tags = journal.Tags{tag}
	}
	for _, tag := range tags {
		list.Items = append(list.Items, tag.Summary(r.state.HeadState))
	}
	return list
}

// gitTags returns the tags as Git sees them. Each is its version's commit on the branch, or its snapshot once the branch no longer has one.
func gitTags(repository *repo.Repository, state repo.State, tags journal.Tags) (refs []gitstore.Ref, err error) {
	history, objects := repository.Journal.Timeline(state.Version), repository.Store.NewReader()
	defer history.Close()
	defer objects.Close()
	for _, tag := range tags {
		ref := gitstore.Ref{Name: "refs/tags/" + tag.Name, ID: tag.Snapshot}
		if tag.Version > state.Version {
			continue // It was made after this request began.
		}
		if tag.Version >= state.Oldest {
			entry, err := history.Entry(tag.Version)
			if err == nil {
				ref.ID, err = repository.CommitOf(objects, state, entry)
			}
			if err != nil {
				return nil, err
			}
		}
		refs = append(refs, ref)
	}
	return refs, nil
}
