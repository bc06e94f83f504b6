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

// backgroundJob is one kind of work that a soak test repeats, beside the clients that write.
type backgroundJob struct {
	pause time.Duration
	run   func(round int) error
}

func (r *rig) backgroundJobs() map[string]backgroundJob {
	return map[string]backgroundJob{
		"reader":             {300 * time.Millisecond, r.browse},
		"stream abandoner":   {300 * time.Millisecond, r.abandonStream},
		"document submitter": {time.Second, r.documentSubmitter()},
		"agent":              {time.Second, r.agentRun()},
		"cloner":             {3 * time.Second, r.cloner()},
		"project creator":    {3 * time.Second, r.createAndDeleteProject},
	}
}

// callAPI returns an error unless the reply is a success. It decodes the reply into into, unless that is nil.
func callAPI(client *harness.Client, method, path string, body, into any) error {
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
	return callAPI(r.admin, http.MethodGet, "/repos/acme/files/"+reads[round%len(reads)], nil, nil)
}

// abandonStream opens a stream and closes it without reading.
func (r *rig) abandonStream(round int) error {
	client := harness.NewClient(r.t, r.admin.URL, r.admin.Token)
	client.HeadersOnly = true
	return callAPI(client, http.MethodGet, "/repos/acme/files/"+[]string{"events", "snapshot"}[round%2], nil, nil)
}

// documentSubmitter returns a job that submits a document from one long-lived checkout, and waits for its text.
func (r *rig) documentSubmitter() func(int) error {
	sandbox := harness.NewSandbox(r.t, r.admin)
	sandbox.Run("bothy", "checkout", "desk", ".")
	return func(round int) error {
		path, words := fmt.Sprintf("papers/%d.html", round%20), fmt.Sprintf("Finding number %d.", round)
		sandbox.Write(path, "<html><body><p>"+words+"</p></body></html>")
		sandbox.Write("papers/scan.bin", "\x00"+words)
		sandbox.Run("bothy", "submit", "-m", words)
		sandbox.Run("bothy", "sync", "--wait-parsed=2m")
		if text := sandbox.Read("_parsed/" + path + ".txt"); !strings.Contains(text, words) {
			return fmt.Errorf("%s was parsed as %q", path, text)
		}
		return nil
	}
}

// agentRun returns a job that gives an agent a token and a new checkout, submits as that agent, and then revokes
// the token and undoes the run.
func (r *rig) agentRun() func(int) error {
	sandbox := harness.NewSandbox(r.t, r.admin)
	folder, env := sandbox.Dir, sandbox.Env
	return func(round int) error {
		var token models.NewToken
		if err := callAPI(r.admin, http.MethodPost, "/projects/desk/tokens", models.CreateAgentTokenRequest{Agent: "scribe", TTLSeconds: 300}, &token); err != nil {
			return err
		}
		sandbox.Dir = folder
		sandbox.Env = append(env[:len(env):len(env)], "BOTHY_TOKEN="+token.Token)
		sandbox.Run("bothy", "checkout", "desk", "work")
		sandbox.Dir = filepath.Join(folder, "work")
		sandbox.Write("draft.md", fmt.Sprintln("Draft", round))
		sandbox.Run("bothy", "submit", "-m", "Draft")
		return errors.Join(
			callAPI(r.admin, http.MethodDelete, "/projects/desk/tokens/"+token.ID, nil, nil),
			callAPI(r.admin, http.MethodPost, "/repos/desk/files/undo", models.UndoRequest{Run: token.Run}, nil),
			os.RemoveAll(sandbox.Dir),
		)
	}
}

func (r *rig) cloner() func(int) error {
	sandbox := harness.NewSandbox(r.t, r.admin)
	return func(int) error {
		_, err := sandbox.Try("git", "clone", "--quiet", r.admin.GitURL("acme"), "clone")
		return cmp.Or(err, os.RemoveAll(filepath.Join(sandbox.Dir, "clone")))
	}
}

func (r *rig) createAndDeleteProject(round int) error {
	project := fmt.Sprint("passing-", round)
	return cmp.Or(
		callAPI(r.admin, http.MethodPost, "/projects", models.CreateProjectRequest{Name: project}, nil),
		callAPI(r.admin, http.MethodPut, "/repos/"+project+"/files/file?path=logo.png", "\x00"+project, nil),
		callAPI(r.admin, http.MethodDelete, "/projects/"+project, nil, nil),
	)
}
