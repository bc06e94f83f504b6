// Package edge groups what a request meets before it reaches a repository or the control plane.
// It has no code of its own.
//
//   - proxy authenticates a request for a repository, and routes it to a replica or another cell.
//   - replica tracks a cell's replicas, and ranks them for each repository.
//   - cutoff ends a request that is under way when its caller's access ends.
//   - remotemcp serves the MCP tools over HTTP.
//   - webauth handles the browser's session cookie and CORS.
//   - web serves the web page.
package edge
