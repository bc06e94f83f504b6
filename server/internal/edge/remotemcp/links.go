package remotemcp

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

// Links serves the links through which a file's bytes travel without passing through a model.
func Links(config Config) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		key := r.URL.Query().Get("key")
		id, link, err := config.Control.FileLink(r.Context(), key)
		switch isRead := r.Method == http.MethodGet || r.Method == http.MethodHead; {
		case err != nil:
		case !link.Upload && isRead:
			err = config.download(w, r, key, link)
		case !link.Upload:
			err = problem.New(problem.InvalidRequest, "this link only downloads").WithHint("Use GET.")
		case isRead:
			describeUpload(w, r, key, link)
		default:
			err = config.upload(w, r, id, key, link)
		}
		if err != nil {
			rest.WriteProblem(w, r, err)
		}
	})
}

// download follows a large file's redirect itself, since plain curl would save the empty redirect and report success.
func (h Config) download(w http.ResponseWriter, r *http.Request, key string, link control.Transfer) error {
	client, err := h.clientFor(r, h.Control.ViaLink(key))
	if err != nil {
		return err
	}
	content, err := client.Repo(link.Project, link.Repo).File(r.Context(), models.GetFileParams{Path: link.Path, Version: link.Version, Direct: new(false)})
	if err != nil {
		return asProblem("the repository", err)
	}
	defer content.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(link.Path)}))
	w.Header().Set("Bothy-Version", strconv.FormatInt(content.Version, 10))
	if content.Size >= 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(content.Size, 10))
	}
	if r.Method == http.MethodHead {
		return nil
	}
	if _, err := io.Copy(w, content); err != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}

// describeUpload sends a browser to the page that picks a file, and tells that page where the file will go.
func describeUpload(w http.ResponseWriter, r *http.Request, key string, link control.Transfer) {
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		w.Header().Set("Location", "/#/upload/"+url.PathEscape(key))
		w.WriteHeader(http.StatusFound)
		return
	}
	writeJSON(w, map[string]string{"project": link.Project, "repo": link.Repo, "path": link.Path, "hint": "Send the file's bytes here with PUT."})
}

// upload uses the link's id as the idempotency key, so a resend is safe and other content is refused.
func (h Config) upload(w http.ResponseWriter, r *http.Request, id, key string, link control.Transfer) error {
	// A pipe whose writer has failed gives an empty body of unknown length.
	body := bufio.NewReader(r.Body)
	if _, err := body.Peek(1); err != nil || r.Method != http.MethodPut || strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return problem.New(problem.InvalidRequest, "an upload must be a PUT whose body is the file, and not empty or a form").WithHint("Use curl -T FILE with the link.")
	}
	client, err := h.clientFor(r, h.Control.ViaLink(key))
	if err != nil {
		return err
	}
	result, err := client.Repo(link.Project, link.Repo).PutFile(r.Context(), models.PutFileParams{
		Path: link.Path, Base: link.Version, OnStale: new(models.OnStaleReplay), Message: new(cmp.Or(link.Message, "Upload "+link.Path)), IdempotencyKey: &id,
	}, body)
	switch {
	case bothy.HasCode(err, bothy.CodeConflict):
		// The conflict's own facts have the file's text, which the link's holder may not read.
		return problem.New(problem.Conflict, "%s exists, or someone has changed it, and the upload cannot be merged with that", link.Path).
			WithHint("Nothing was written. Start from the file as it is now, and ask for a new link with that version as its base.")
	case bothy.HasCode(err, string(problem.KeyReused)):
		return problem.New(problem.Conflict, "this link has uploaded another file already").WithHint("Ask for a new link.")
	case err != nil:
		return asProblem("the repository", err)
	}
	writeJSON(w, map[string]any{"version": result.Version, "merged": len(result.Merged) > 0})
	return nil
}

func writeJSON(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}
