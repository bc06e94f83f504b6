// Package artifact says which files are documents, and stores what workers extract from them: text, metadata and the
// outcome of parsing. The key is the hash of a document's bytes and the extractor's version.
package artifact

// ExtractorVersion is raised when the same bytes would give other text.
// Manifests then find their artifacts missing and queue them again.
const ExtractorVersion = 1

// Status is the outcome of parsing, as the manifest reports it.
type Status string

// Pending is never stored: it is the absence of an artifact.
const (
	Pending     Status = "pending"
	Ready       Status = "ready"
	NoText      Status = "no_text"
	Encrypted   Status = "encrypted"
	Unsupported Status = "unsupported"
	Failed      Status = "failed"
)

// Artifact describes a parsed document. Only a Ready one has text.
type Artifact struct {
	Status Status `json:"status"`
	// Reason says, for a person, why there is no text or why it was cut.
	Reason    string   `json:"reason,omitempty"`
	TextSize  int64    `json:"text_size,omitempty"`
	Truncated bool     `json:"truncated,omitempty"`
	Metadata  Metadata `json:"metadata"`
}

// Metadata is what a document says about itself.
type Metadata struct {
	// Format is the usual extension of what the content turned out to be, such as "pdf".
	Format string `json:"format,omitempty"`
	Title  string `json:"title,omitempty"`
	Author string `json:"author,omitempty"`
	// Created and Modified are in RFC 3339.
	Created  string `json:"created,omitempty"`
	Modified string `json:"modified,omitempty"`
	// Pages counts pages, slides or sheets.
	Pages  int `json:"pages,omitempty"`
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}
