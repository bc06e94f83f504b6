// Package artifact says which files are documents, and stores what workers extract from them: text, metadata and the
// outcome of parsing. The key is the hash of a document's bytes.
package artifact

import "fmt"

// Status is the outcome of parsing, as the manifest reports it.
type Status string

// Pending is the status of a document with no artifact, and of a scan that waits for OCR.
const (
	Pending     Status = "pending"
	Ready       Status = "ready"
	NoText      Status = "no_text"
	Encrypted   Status = "encrypted"
	Unsupported Status = "unsupported"
	Failed      Status = "failed"
)

// OCR says how far the reading of a document's scans has come. It is empty for a document that has none.
type OCR string

// The states of OCR.
const (
	OCRPending OCR = "pending"
	OCRDone    OCR = "done"
	// OCRUnavailable means that the worker had no tesseract.
	OCRUnavailable OCR = "unavailable"
)

// Artifact describes a parsed document. Only a Ready one has text.
type Artifact struct {
	Status Status `json:"status"`
	// Reason says, for a person, why there is no text or why it was cut.
	Reason    string   `json:"reason,omitempty"`
	TextSize  int64    `json:"text_size,omitempty"`
	Truncated bool     `json:"truncated,omitempty"`
	Metadata  Metadata `json:"metadata"`
	// TextSHA256 is the hash of the text, which OCR or a new extractor may replace.
	TextSHA256 string `json:"text_sha256,omitempty"`
	// NestedFormats lists the formats of attachments and embedded files.
	NestedFormats []string `json:"nested_formats,omitempty"`

	OCR OCR `json:"ocr,omitempty"`
	// Scans counts the pages and images that need OCR.
	Scans int `json:"scans,omitempty"`
	// OCRLanguages are those that the scans were read in, as in "eng+deu".
	OCRLanguages string `json:"ocr_languages,omitempty"`
	// OCRProblem says what to install, while OCR is unavailable.
	OCRProblem string `json:"ocr_problem,omitempty"`
}

// Unfinished reports whether workers still have something to do for the document.
func (a Artifact) Unfinished() bool { return a.Status == Pending || a.OCR == OCRPending }

// WithOCR returns the artifact as it stands once workers can read scans in these languages. Scans that were never
// read, or were read in other languages, are then pending. With no languages, the artifact is unchanged.
func (a Artifact) WithOCR(languages string) Artifact {
	if languages == "" || a.Scans == 0 || a.OCR == OCRDone && a.OCRLanguages == languages {
		return a
	}
	a.OCR, a.OCRProblem = OCRPending, ""
	if a.Status != Ready {
		a.Status = Pending
	}
	return a
}

// WithoutOCR returns the artifact of a document whose scans cannot be read until something is installed.
func (a Artifact) WithoutOCR(problem string) Artifact {
	a.OCR, a.OCRProblem = OCRUnavailable, problem
	if a.Status != Ready {
		a.Status = NoText
	}
	return a
}

// HasUnreadScans reports whether the document may have text that OCR has not read.
func (a Artifact) HasUnreadScans() bool { return a.OCR == OCRPending || a.OCR == OCRUnavailable }

// FullReason is the Reason, with the state of OCR.
func (a Artifact) FullReason() string {
	if !a.HasUnreadScans() {
		return a.Reason
	}
	scans := fmt.Sprintf("%d scanned pages or images", a.Scans)
	if a.Scans == 1 {
		scans = "1 scanned page or image"
	}
	reason := "OCR is reading " + scans
	if a.OCR == OCRUnavailable {
		reason = "to read " + scans + ", " + a.OCRProblem
	}
	if a.Status == Ready && a.Reason != "" {
		return a.Reason + "; " + reason
	}
	return reason
}

// NoImageError says, for a person, why a file has no picture of a page.
type NoImageError string

func (e NoImageError) Error() string { return string(e) }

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
