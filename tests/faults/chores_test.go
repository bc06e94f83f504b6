package faults_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// chore is one kind of user in a soak, beside the clients that write.
type chore struct {
	pause time.Duration
	run   func(round int) error
}

func (r *rig) chores() map[string]chore {
	return map[string]chore{
		"reader":    {300 * time.Millisecond, r.browse},
		"listener":  {300 * time.Millisecond, r.hangUp},
		"librarian": {time.Second, r.librarian()},
		"agent":     {time.Second, r.agentRun()},
		"visitor":   {3 * time.Second, r.visitor()},
		"founder":   {3 * time.Second, r.foundAndDelete},
	}
}

// ask fails on anything but a success. Into may be nil.
func ask(client *harness.Client, method, path string, body, into any) error {
	reply, err := client.Try(method, "/api/v1"+path, body)
	if err == nil && reply.Status >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s", method, path, reply.Body)
	}
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(reply.Body, into)
}

func (r *rig) browse(round int) error {
	reads := []string{"history?limit=50", "tree?recursive=true&authors=true", "blame?path=" + register, "snapshot", "manifest", "search?q=3.1", "explore?q=seed", "compaction"}
	return ask(r.admin, http.MethodGet, "/repos/acme/files/"+reads[round%len(reads)], nil, nil)
}

// hangUp opens a stream and leaves it unread.
func (r *rig) hangUp(round int) error {
	client := harness.NewClient(r.t, r.admin.URL, r.admin.Token)
	client.HeadersOnly = true
	return ask(client, http.MethodGet, "/repos/acme/files/"+[]string{"events", "snapshot"}[round%2], nil, nil)
}

// librarian keeps one checkout, and waits for the text of each document that it submits.
func (r *rig) librarian() func(int) error {
	desk := harness.NewSandbox(r.t, r.admin)
	desk.Run("bothy", "checkout", "desk", ".")
	return func(round int) error {
		path, words := fmt.Sprintf("papers/%d.html", round%20), fmt.Sprintf("Finding number %d.", round)
		desk.Write(path, "<html><body><p>"+words+"</p></body></html>")
		desk.Write("papers/scan.bin", "\x00"+words)
		desk.Run("bothy", "submit", "-m", words)
		desk.Run("bothy", "sync", "--wait-parsed=2m")
		if text := desk.Read("_parsed/" + path + ".txt"); !strings.Contains(text, words) {
			return fmt.Errorf("%s was parsed as %q", path, text)
		}
		return nil
	}
}

// agentRun gets a token and a new checkout, works, and is then revoked and undone.
func (r *rig) agentRun() func(int) error {
	sandbox := harness.NewSandbox(r.t, r.admin)
	folder, env := sandbox.Dir, sandbox.Env
	return func(round int) error {
		var token models.NewToken
		if err := ask(r.admin, http.MethodPost, "/projects/desk/tokens", models.CreateAgentTokenRequest{Agent: "scribe", TTLSeconds: 300}, &token); err != nil {
			return err
		}
		sandbox.Dir, sandbox.Env = folder, append(env[:len(env):len(env)], "BOTHY_TOKEN="+token.Token)
		sandbox.Run("bothy", "checkout", "desk", "work")
		sandbox.Dir = filepath.Join(folder, "work")
		sandbox.Write("draft.md", fmt.Sprintln("Draft", round))
		sandbox.Run("bothy", "submit", "-m", "Draft")
		return errors.Join(
			ask(r.admin, http.MethodDelete, "/projects/desk/tokens/"+token.ID, nil, nil),
			ask(r.admin, http.MethodPost, "/repos/desk/files/undo", models.UndoRequest{Run: token.Run}, nil),
			os.RemoveAll(sandbox.Dir),
		)
	}
}

func (r *rig) visitor() func(int) error {
	sandbox := harness.NewSandbox(r.t, r.admin)
	return func(int) error {
		_, err := sandbox.Try("git", "clone", "--quiet", r.admin.GitURL("acme"), "clone")
		return cmp.Or(err, os.RemoveAll(filepath.Join(sandbox.Dir, "clone")))
	}
}

func (r *rig) foundAndDelete(round int) error {
	project := fmt.Sprint("passing-", round)
	return cmp.Or(
		ask(r.admin, http.MethodPost, "/projects", models.CreateProjectRequest{Name: project}, nil),
		ask(r.admin, http.MethodPut, "/repos/"+project+"/files/file?path=logo.png", "\x00"+project, nil),
		ask(r.admin, http.MethodDelete, "/projects/"+project, nil, nil),
	)
}
