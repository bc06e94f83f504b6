package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// History lists versions, newest first, compacted ones included. Limit is the size of a
// page: break out of the loop to stop.
func (r *Repo) History(ctx context.Context, params models.ListHistoryParams) iter.Seq2[models.HistoryItem, error] {
	return items[models.HistoryItem](ctx, r.client, r, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Cursor = cursor
		return client.NewListHistoryRequest(server, r.project, r.name, &params)
	})
}

// Runs sums up history by run, newest first.
func (r *Repo) Runs(ctx context.Context, params models.ListRunsParams) iter.Seq2[models.RunSummary, error] {
	return items[models.RunSummary](ctx, r.client, r, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Cursor = cursor
		return client.NewListRunsRequest(server, r.project, r.name, &params)
	})
}

// Diff compares two versions, a page of files at a time. There is always a first page.
func (r *Repo) Diff(ctx context.Context, params models.GetDiffParams) iter.Seq2[models.DiffPage, error] {
	next := func(page models.DiffPage) string { return page.Next }
	return pages(ctx, r.client, r, params.Cursor, next, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewGetDiffRequest(server, r.project, r.name, &params)
	})
}

// Blame says who wrote each line of a file, or of a document's parsed text.
func (r *Repo) Blame(ctx context.Context, params models.GetBlameParams) iter.Seq2[models.BlameLine, error] {
	return items[models.BlameLine](ctx, r.client, r, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewGetBlameRequest(server, r.project, r.name, &params)
	})
}

// Compaction says how far back content reaches, and whether compaction is needed.
func (r *Repo) Compaction(ctx context.Context) (models.Compaction, error) {
	return read[models.Compaction](ctx, r, func(server string) (*http.Request, error) {
		return client.NewGetCompactionRequest(server, r.project, r.name)
	})
}

// StartCompaction asks the server to compact the history that the contract
// no longer keeps. It does not wait for the result.
func (r *Repo) StartCompaction(ctx context.Context) (models.Compaction, error) {
	return read[models.Compaction](ctx, r, func(server string) (*http.Request, error) {
		return client.NewStartCompactionRequest(server, r.project, r.name)
	})
}

// RunWriter is an agent that made versions in a repository.
type RunWriter struct {
	Repo  string `json:"repo"`
	User  string `json:"user"`
	Agent string `json:"agent"`
}

// RunWriters says who wrote where in a project under a run's id, which several agents may share.
// Each writer takes an Undo of its own.
func (c *Client) RunWriters(ctx context.Context, project, run string) ([]RunWriter, error) {
	writers := []RunWriter{}
	for repo, err := range c.Repos(ctx, project) {
		if err != nil {
			return nil, err
		}
		for item, err := range c.Repo(project, repo.Name).Runs(ctx, models.ListRunsParams{Run: &run}) {
			if err != nil {
				return nil, err
			}
			writers = append(writers, RunWriter{repo.Name, item.User, item.Agent})
		}
	}
	return writers, nil
}

// ReposTouchedBy names the project's repositories in which any agent made a version under a run's id.
// RunWriters also says which agent.
func (c *Client) ReposTouchedBy(ctx context.Context, project, run string) ([]string, error) {
	touched := []string{}
	for repo, err := range c.Repos(ctx, project) {
		if err != nil {
			return nil, err
		}
		for _, err := range c.Repo(project, repo.Name).History(ctx, models.ListHistoryParams{Run: &run, Limit: new(1)}) {
			if err != nil {
				return nil, err
			}
			touched = append(touched, repo.Name)
			break
		}
	}
	return touched, nil
}
