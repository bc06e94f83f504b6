package sdks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

type goArgs struct {
	Path, File, Key, Query, Run, Name, Agent, ID string
	Text                                         *string
	Base64                                       []byte
	Version, Base, After                         *int64
	Reads                                        []string
	Changes                                      []models.Change
	PageSize                                     *int `json:"page_size"`
	Count                                        int
}

// goDriver speaks the protocol within the test's own process.
func goDriver(t *testing.T) driver {
	return func(line []byte) ([]byte, error) {
		var a goArgs
		order := order{Args: &a}
		if err := json.Unmarshal(line, &order); err != nil {
			return nil, err
		}
		client, err := bothy.New(order.URL, order.Token, bothy.WithPatience(time.Duration(order.PatienceMS)*time.Millisecond))
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
		defer cancel()
		value, err := callGo(ctx, client, client.Repo(order.Project, order.Repo), order.Op, a)
		if err != nil {
			return json.Marshal(args{"error": classify(err)})
		}
		return json.Marshal(args{"result": value})
	}
}

func callGo(ctx context.Context, client *bothy.Client, repo *bothy.Repo, op string, a goArgs) (any, error) {
	switch op {
	case "read", "read_text":
		return whole(repo.File(ctx, models.GetFileParams{Path: a.Path, Version: a.Version}))
	case "write":
		if a.Text != nil {
			a.Base64 = []byte(*a.Text)
		}
		a.Changes = []models.Change{bothy.Put(a.Path, a.Base64)}
		fallthrough
	case "submit":
		return repo.Submit(ctx, models.Submission{Base: a.Base, OnStale: models.OnStaleReplay, Reads: a.Reads, Changes: a.Changes}, bothy.WithKey(a.Key))
	case "upload":
		file, err := os.Open(a.File)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return repo.PutFile(ctx, models.PutFileParams{Path: a.Path, Base: a.Base, OnStale: new(models.OnStaleReplay)}, file)
	case "download":
		return download(ctx, repo, a)
	case "list":
		return listed(bothy.Collect(repo.Tree(ctx, models.ListTreeParams{Recursive: new(true), Limit: a.PageSize})))
	case "history":
		return listed(bothy.Collect(repo.History(ctx, models.ListHistoryParams{Limit: a.PageSize})))
	case "search":
		pages, err := bothy.Collect(repo.Search(ctx, models.SearchParams{Q: a.Query, Limit: a.PageSize}))
		var hits []models.SearchHit
		for _, page := range pages {
			hits = append(hits, page.Items...)
		}
		return listed(hits, err)
	case "cells":
		pages, err := bothy.Collect(repo.Cells(ctx, models.GetCellsParams{Path: a.Path}))
		var cells []models.SheetCell
		for _, page := range pages {
			cells = append(cells, page.Items...)
		}
		return listed(cells, err)
	case "events":
		return listed(firstEvents(ctx, repo, a))
	case "wait_parsed":
		return listed(repo.AwaitParsed(ctx, models.GetManifestParams{Path: &a.Path}))
	case "parsed_text":
		return whole(repo.Text(ctx, models.GetTextParams{Path: a.Path}))
	case "undo":
		return repo.Undo(ctx, models.UndoRequest{Run: a.Run})
	case "create_tag":
		return repo.CreateTag(ctx, models.CreateTagRequest{Name: a.Name})
	case "create_token":
		return client.CreateAgentToken(ctx, repo.Project(), models.CreateAgentTokenRequest{Agent: a.Agent, Run: a.Run})
	case "revoke_token":
		return args{}, client.RevokeAgentToken(ctx, repo.Project(), a.ID)
	}
	return nil, fmt.Errorf("there is no operation %q", op)
}

func listed[T any](items []T, err error) (any, error) { return args{"items": items}, err }

func whole(content *bothy.Content, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	defer content.Close()
	all, err := io.ReadAll(content)
	return result{Base64: all, Text: string(all), Version: content.Version}, err
}

func download(ctx context.Context, repo *bothy.Repo, a goArgs) (any, error) {
	content, err := repo.File(ctx, models.GetFileParams{Path: a.Path})
	if err != nil {
		return nil, err
	}
	defer content.Close()
	file, err := os.Create(a.File)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, content)
	return result{Version: content.Version}, errors.Join(err, file.Close())
}

func firstEvents(ctx context.Context, repo *bothy.Repo, a goArgs) (events []models.HistoryItem, _ error) {
	if a.After == nil {
		head, err := repo.Head(ctx)
		if err != nil {
			return nil, err
		}
		a.After = &head.Version
	}
	for event, err := range repo.Events(ctx, *a.After) {
		events = append(events, event)
		if err != nil || len(events) == a.Count {
			return events, err
		}
	}
	return events, nil
}

func classify(err error) failure {
	f := failure{Kind: "other", Message: err.Error()}
	if problem, ok := errors.AsType[*bothy.Problem](err); ok {
		f.Kind, f.Status, f.Code, f.Conflicts = "problem", problem.Status, problem.Code, problem.Conflicts
	} else if unknown, ok := errors.AsType[*bothy.OutcomeUnknownError](err); ok {
		f.Kind, f.Key = "outcome_unknown", unknown.Key
	} else if _, ok := errors.AsType[*bothy.UnreachableError](err); ok {
		f.Kind = "unreachable"
	} else if errors.Is(err, bothy.ErrContentMismatch) {
		f.Kind = "mismatch"
	}
	return f
}
