package cutoff

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

// Links issues and serves links that end with the access of the request that asked for them. That
// request must be one that Check.Serve runs.
type Links struct {
	Signed *signed.Links
	Check  Check
}

// UploadLink implements blob.Linker.
func (l Links) UploadLink(ctx context.Context, key string, want blob.Digest) (blob.Link, error) {
	return l.forCaller(ctx).UploadLink(ctx, key, want)
}

// DownloadLink implements blob.Linker.
func (l Links) DownloadLink(ctx context.Context, key, filename string) (blob.Link, error) {
	return l.forCaller(ctx).DownloadLink(ctx, key, filename)
}

// VersionLink implements blob.Relay.
func (l Links) VersionLink(ctx context.Context, key, filename string, version int64) (blob.Link, error) {
	return l.forCaller(ctx).VersionLink(ctx, key, filename, version)
}

func (l Links) forCaller(ctx context.Context) *signed.Links {
	basis, _ := ctx.Value(basisKey{}).(access.Basis)
	encoded, _ := json.Marshal(basis) // It came out of a credential's JSON.
	return l.Signed.For(base64.RawURLEncoding.EncodeToString(encoded))
}

func (l Links) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Without a valid signature there is no holder and so no basis, and Signed refuses the link.
	var basis access.Basis
	if encoded, err := base64.RawURLEncoding.DecodeString(l.Signed.Holder(r)); err == nil {
		_ = json.Unmarshal(encoded, &basis)
	}
	if err := l.checkLink(basis); err != nil {
		rest.WriteProblem(w, r, err)
		return
	}
	Check(l.checkLink).Serve(w, r, Request{Basis: basis, Writes: r.Method == http.MethodPut}, l.Signed.ServeHTTP)
}

// checkLink refuses as an expired link does. A 401 would make git-lfs ask for a password.
func (l Links) checkLink(basis access.Basis) error {
	if l.Check(basis) != nil {
		return problem.New(problem.Forbidden, "the access that this link was issued for has ended").WithHint("Ask for a new link.")
	}
	return nil
}
