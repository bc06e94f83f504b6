package control

import "bothy.example/bothy/server/internal/control/catalog"

// An OAuth access token works only at /mcp, and a file's link only at LinkPath. Those doors then call this process's
// own routes. To show where such a call comes from, they put a secret of the process in front of the caller's.

const doorMark = "~"

type doors struct{ mcp, link string }

// ViaMCP returns what the MCP tools present to this process's routes, for a caller's secret.
func (s *Service) ViaMCP(secret string) string { return s.doors.mcp + doorMark + secret }

// ViaLink returns what the door for links presents to this process's routes, for a link's key.
func (s *Service) ViaLink(key string) string { return s.doors.link + doorMark + key }

// kindsAt returns the kinds of token that a door takes. It compares hashes, so that timing tells nothing.
func (s *Service) kindsAt(doorHash string, usual []catalog.TokenKind) []catalog.TokenKind {
	switch doorHash {
	case hashOf(s.doors.mcp):
		return append(usual, catalog.OAuthAccess)
	case hashOf(s.doors.link):
		return []catalog.TokenKind{catalog.FileLink}
	}
	return nil
}
