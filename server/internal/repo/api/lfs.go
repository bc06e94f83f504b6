package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

const (
	maxBatchObjects = 1000
	maxBatchBody    = 1 << 20
)

func (h handlers) LFSBatch(ctx context.Context, in reposerver.LFSBatchRequestObject) (reposerver.LFSBatchResponseObject, error) {
	request, grant := caller(ctx)
	reply, err := h.batch(request, grant, *in.Body)
	return reposerver.LFSBatch200JSONResponse(reply), err
}

// gitLFSBatch is the same route where git-lfs looks for it, with that protocol's media type.
func (h handlers) gitLFSBatch(w http.ResponseWriter, r *http.Request, grant access.Grant) error {
	var batch models.LFSBatchRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBatchBody)).Decode(&batch); err != nil || !batch.Operation.Valid() {
		return problem.New(problem.InvalidRequest, "the body is no LFS batch request of up to %d MiB", maxBatchBody>>20).WithCause(err)
	}
	if len(batch.Objects) > maxBatchObjects {
		return problem.New(problem.TooLarge, "the batch names more than %d objects", maxBatchObjects).WithHint("Lower lfs.transfer.batchSize.")
	}
	reply, err := h.batch(r, grant, batch)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	return json.NewEncoder(w).Encode(reply)
}

func (h handlers) batch(r *http.Request, grant access.Grant, batch models.LFSBatchRequest) (models.LFSBatchReply, error) {
	reply := models.LFSBatchReply{Transfer: "basic", Objects: make([]models.LFSTransfer, len(batch.Objects))}
	var pointers []lfs.Pointer
	var valid []*models.LFSTransfer
	for i, object := range batch.Objects {
		answer := &reply.Objects[i]
		answer.OID, answer.Size = object.OID, object.Size
		switch {
		case batch.HashAlgo != "" && batch.HashAlgo != "sha256":
			answer.Error = &models.LFSError{Code: http.StatusConflict, Message: "objects are named by SHA-256"}
		case !lfs.ValidOID(object.OID) || object.Size < 0:
			answer.Error = &models.LFSError{Code: http.StatusUnprocessableEntity, Message: "an object needs a SHA-256 in lower-case hex, and a size"}
		default:
			pointers, valid = append(pointers, lfs.Pointer{OID: object.OID, Size: object.Size}), append(valid, answer)
		}
	}
	links := h.Reads.Downloads
	if batch.Operation == models.LFSBatchRequestOperationUpload {
		links = h.Writes.Uploads
	}
	transfers, err := links(r.Context(), grant, pointers)
	for i, transfer := range transfers {
		h.describeTransfer(r, valid[i], string(batch.Operation), transfer)
	}
	return reply, err
}

func (h handlers) describeTransfer(r *http.Request, answer *models.LFSTransfer, operation string, transfer lfsstore.Transfer) {
	if transfer.Err != nil {
		refusal := problem.From(transfer.Err)
		answer.Error = &models.LFSError{Code: rest.Status(refusal.Code), Message: strings.TrimSpace(refusal.Detail + ". " + refusal.Hint)}
	} else if link := transfer.Link; link != nil {
		// Being "authenticated" keeps git-lfs from sending the token to the link.
		answer.Authenticated = true
		answer.Actions = map[string]models.LFSAction{operation: {
			Href: h.absolute(r, link.URL), Header: link.Header, ExpiresIn: max(int(time.Until(link.ExpiresAt).Seconds()), 1),
		}}
	}
}

// absolute resolves a link that is a path on this server.
func (h handlers) absolute(r *http.Request, link string) string {
	if strings.HasPrefix(link, "/") {
		return rest.BaseURL(r, h.PublicURL) + link
	}
	return link
}
