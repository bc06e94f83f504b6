package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

// Client calls a server as curl would: with no retries, and following no redirects.
type Client struct {
	URL   string
	Token string
	// Header is added to every request.
	Header http.Header
	// HeadersOnly leaves the body of a success unread, for a stream that does not end.
	HeadersOnly bool

	t testing.TB
}

// Reply is an HTTP response whose body has been read.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t testing.TB
}

// NewClient calls the server at url. The token may be empty.
func NewClient(t testing.TB, url, token string) *Client {
	return &Client{URL: url, Token: token, Header: http.Header{}, t: t}
}

// Do calls a path below /api/v1. The body is nil, a string, bytes, or a value to send as JSON.
func (c *Client) Do(method, path string, body any) Reply {
	c.t.Helper()
	reply, err := c.Try(method, apiPrefix+path, body)
	require.NoError(c.t, err)
	return reply
}

// Try is like Do, but takes any path of the server and returns an error instead of failing the test, so goroutines
// may call it.
func (c *Client) Try(method, path string, body any) (_ Reply, err error) {
	var content []byte
	switch body := body.(type) {
	case nil:
	case string:
		content = []byte(body)
	case []byte:
		content = body
	default:
		content, err = json.Marshal(body)
		if err != nil {
			return Reply{}, err
		}
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return Reply{}, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	maps.Copy(request.Header, c.Header)
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return Reply{}, err
	}
	defer reply.Body.Close()
	var replyBody []byte
	if !c.HeadersOnly || reply.StatusCode != http.StatusOK {
		replyBody, err = io.ReadAll(reply.Body)
	}
	return Reply{reply.StatusCode, reply.Header, replyBody, c.t}, err
}

// Want ends the test unless the reply has this status.
func (r Reply) Want(status int) Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%.2000s", r.Body)
	return r
}

// Decode reads a JSON reply.
func Decode[T any](r Reply) (value T) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, &value), "%.2000s", r.Body)
	return value
}

// CreateProject makes a project that the caller owns.
func (c *Client) CreateProject(name string) {
	c.t.Helper()
	c.Do(http.MethodPost, "/projects", models.CreateProjectRequest{Name: name}).Want(http.StatusCreated)
}

// CreateUser creates a user, and returns a client that has their token.
func (c *Client) CreateUser(name string) *Client {
	c.t.Helper()
	reply := c.Do(http.MethodPost, "/users", models.CreateUserRequest{Name: name}).Want(http.StatusCreated)
	return NewClient(c.t, c.URL, Decode[models.NewUser](reply).Token)
}

// SetMember gives a user a role in a project.
func (c *Client) SetMember(project, user string, role models.Role) {
	c.t.Helper()
	c.Do(http.MethodPut, "/projects/"+project+"/members/"+user, models.SetMemberRequest{Role: role}).Want(http.StatusOK)
}

// CreateAgentToken creates a token with which an agent works for the caller.
func (c *Client) CreateAgentToken(project string, request models.CreateAgentTokenRequest) models.NewToken {
	c.t.Helper()
	return Decode[models.NewToken](c.Do(http.MethodPost, "/projects/"+project+"/tokens", request).Want(http.StatusCreated))
}

// CreateCellToken returns the BOTHYD_CELL_TOKEN of a cell that shares no storage with the control plane.
func (c *Client) CreateCellToken(cell string) string {
	c.t.Helper()
	return Decode[models.NewToken](c.Do(http.MethodPost, "/cells/"+cell+"/tokens", nil).Want(http.StatusCreated)).Token
}

// Locate returns the address of a repository such as "acme/files", and a credential for it.
func (c *Client) Locate(repo string) models.Location {
	c.t.Helper()
	return Decode[models.Location](c.Do(http.MethodPost, "/repos/"+repo+"/locate", nil).Want(http.StatusOK))
}
