package app

import (
	"cmp"
	"net/http"
	"os"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/oauth"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/edge/remotemcp"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/storage/space"
)

// mcpMemoryShare is by how much the budget for MCP's own requests is smaller than the repositories'.
const mcpMemoryShare = 4

// withMCP serves the MCP tools and the links to files in front of browser sessions, so that they see a request's Origin and never its cookie.
func (p *process) withMCP(observe requestlog.Observer, others http.Handler) http.Handler {
	var tools, links http.Handler
	switch {
	case p.control != nil:
		config := remotemcp.Config{
			Control: p.control, Routes: requestlog.Handler(p.logger, observe, p.routes), Outside: p.network.outside, Temp: space.New(os.TempDir(), ""),
			Budget:    budget.New(budget.Config{Memory: cmp.Or(p.Memory, budget.DefaultMemory) / mcpMemoryShare, Patience: p.BudgetPatience}),
			PublicURL: p.PublicURL, CORSOrigins: p.CORSOrigins, Version: p.Version, KeepAlive: p.KeepAlive,
		}
		tools, links = remotemcp.New(config), remotemcp.Links(config)
	case p.plane != nil:
		// Only a process with the control plane can vouch that a secret came through these doors.
		tools = proxy.ToControl(p.network.outside, p.ControlURL)
		links = tools
	default:
		return others
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case oauth.Resource, oauth.Resource + "/":
			tools.ServeHTTP(w, r)
		case control.LinkPath:
			links.ServeHTTP(w, r)
		default:
			others.ServeHTTP(w, r)
		}
	})
}
