package access

import "time"

// Basis is what a grant rests on. A cell that hears of a revocation needs nothing else to tell
// whether the grant still holds.
type Basis struct {
	// Subjects names the tokens, the user, the project, the membership and the repository. Revoking any of them
	// ends the grant.
	Subjects []string `json:"subjects"`
	// Serial is that of the last revocation which the grant already takes into account.
	Serial int64 `json:"serial,omitempty"`
	// Until is when the token expires, if it does. A request may outlast its credential, but not this.
	Until time.Time `json:"until,omitzero"`
}
