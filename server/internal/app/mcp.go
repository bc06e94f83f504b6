package app

import (
	"cmp"
	"net/http"
	"os"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/edge/remotemcp"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/storage/space"
)

// mcpMemoryShare is by how much the budget for MCP's own requests is smaller than the repositories'.
const mcpMemoryShare = 4

// withMCP serves the MCP tools in front of browser sessions, so that they see a request's Origin and never its cookie.
func (p *process) withMCP(observe requestlog.Observer, others http.Handler) http.Handler {
	if p.plane == nil {
		return others
	}
	tools := remotemcp.New(remotemcp.Config{
		Routes: requestlog.Handler(p.logger, observe, p.routes), Outside: p.network.outside, Temp: space.New(os.TempDir(), ""),
		Budget:    budget.New(budget.Config{Memory: cmp.Or(p.Memory, budget.DefaultMemory) / mcpMemoryShare, Patience: p.BudgetPatience}),
		PublicURL: p.PublicURL, CORSOrigins: p.CORSOrigins, Version: p.Version,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == remotemcp.Path || r.URL.Path == remotemcp.Path+"/" {
			tools.ServeHTTP(w, r)
		} else {
			others.ServeHTTP(w, r)
		}
	})
}
