// Package oauth is the authorization server through which a person connects an MCP client. The library go-oauth2
// runs the authorization code flow with PKCE, and package control stores the tokens.
package oauth

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const (
	// Resource is the path of the MCP tools, which is the only place where the tokens work.
	Resource = "/mcp"

	resourceMetadata = "/.well-known/oauth-protected-resource"
	maxBody          = 32 << 10
)

// Server keeps nothing in memory, so each step of a flow may reach another replica.
type Server struct {
	control   *control.Service
	publicURL string
	documents *http.Client
}

// New returns the authorization server of a control plane.
func New(plane *control.Service, publicURL string) *Server {
	return &Server{plane, publicURL, publicClient(net.DefaultResolver.LookupNetIP, (&net.Dialer{}).DialContext)}
}

// Handler serves /oauth/ and /.well-known/.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+resourceMetadata+Resource, s.describeResource)
	routes.HandleFunc("GET "+resourceMetadata, s.describeResource)
	routes.HandleFunc("GET /.well-known/oauth-authorization-server", s.describeServer)
	routes.HandleFunc("GET /oauth/authorize", s.authorize)
	routes.HandleFunc("POST /oauth/register", register)
	routes.HandleFunc("POST /oauth/token", s.token)
	return http.MaxBytesHandler(routes, maxBody)
}

// Challenge is the WWW-Authenticate header from which a client finds this server.
func Challenge(baseURL string, hadToken bool) string {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", baseURL+resourceMetadata+Resource)
	if hadToken {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) {
	base := rest.BaseURL(r, s.publicURL)
	reply(w, http.StatusOK, oauthex.ProtectedResourceMetadata{
		Resource: base + Resource, ResourceName: "Bothy", AuthorizationServers: []string{base}, BearerMethodsSupported: []string{"header"},
	})
}

// describeServer names no scopes, because the person chooses what the application may do.
func (s *Server) describeServer(w http.ResponseWriter, r *http.Request) {
	base := rest.BaseURL(r, s.publicURL)
	reply(w, http.StatusOK, map[string]any{
		"issuer":                                         base,
		"authorization_endpoint":                         base + "/oauth/authorize",
		"token_endpoint":                                 base + "/oauth/token",
		"registration_endpoint":                          base + "/oauth/register",
		"response_types_supported":                       []string{"code"},
		"grant_types_supported":                          grantTypes(),
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{"none"},
		"client_id_metadata_document_supported":          true,
		"authorization_response_iss_parameter_supported": true,
	})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

func refuse(w http.ResponseWriter, code, description string) {
	reply(w, http.StatusBadRequest, map[string]string{"error": code, "error_description": description})
}
