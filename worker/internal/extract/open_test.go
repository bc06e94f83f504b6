package extract

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

func openDocument(kind, styles, body string) fixture.Parts {
	return fixture.Parts{
		"mimetype": "application/vnd.oasis.opendocument." + kind,
		"content.xml": `<document-content xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"><automatic-styles>` + styles +
			`</automatic-styles><body><` + kind + `>` + body + `</` + kind + `></body></document-content>`,
	}
}

func sampleOpenText() fixture.Parts {
	parts := openDocument("text",
		`<list-style name="L"><list-level-style-number level="1" num-format="A" num-suffix=")"/><list-level-style-bullet level="2"/></list-style>`,
		`<tracked-changes><changed-region><deletion><change-info><creator>Bo</creator></change-info><p>gone</p></deletion></changed-region></tracked-changes><h outline-level="1">Scope</h>`+
			`<p>One<s c="3"/>sen<note note-class="endnote"><note-citation>i</note-citation><note-body><p>Source</p></note-body></note>`+
			`<annotation><creator>Ann</creator><date>2024</date><p>Hm</p></annotation><span>tence</span>`+
			`<draw:frame><title>Alt</title><draw:text-box><p>Boxed</p></draw:text-box></draw:frame></p>`+
			`<list style-name="L"><list-item><p>first</p><list><list-item><p>inner</p></list-item></list></list-item><list-item><p>second</p></list-item></list>`+
			`<list style-name="L"><list-item><p>afresh</p></list-item></list>`+
			`<table><table-header-rows><table-row><table-cell number-rows-spanned="2"><p>Label</p></table-cell><table-cell><p>1</p></table-cell></table-row></table-header-rows>`+
			`<table-row><covered-table-cell/><table-cell><p>2</p></table-cell></table-row></table>`)
	parts["styles.xml"] = `<document-styles><outline-style><outline-level-style level="1" num-format="I" num-suffix="."/></outline-style>` +
		`<master-page name="M"><footer><p>Acme <page-number>1</page-number></p></footer><footer-left display="false"><p>Off</p></footer-left></master-page></document-styles>`
	parts["meta.xml"] = `<m><meta><title>Plan</title><creator>Editor</creator><initial-creator>Zoë</initial-creator>` +
		`<creation-date>2024-03-04T05:06:07.89</creation-date><document-statistic page-count="3"/></meta></m>`
	return parts
}

func TestOpenDocumentText(t *testing.T) {
	metadata := assertText(t, fixture.Zip(sampleOpenText()),
		"I. Scope", "One sentence", "[endnote] Source", "[comment by Ann] Hm", "[text box] Boxed",
		"A) first", "  - inner", "B) second", "A) afresh", "Label | 1", "Label | 2", "[footer] Acme", tracked("Bo"))
	assert.Equal(t, artifact.Metadata{Format: "odt", Title: "Plan", Author: "Zoë", Created: "2024-03-04T05:06:07Z", Pages: 3}, metadata)
}

func sampleOpenSheet() fixture.Parts {
	return openDocument("spreadsheet", `<style name="H"><table-properties display="false"/></style>`,
		`<table name="Data" style-name="H"><table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="16384"/></table-row>`+
			`<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"><p>x</p></table-cell><table-cell/>`+
			`<table-cell date-value="2024-03-04"><p>03/04/24</p></table-cell><table-cell value="2.5"><annotation><p>Guess</p></annotation></table-cell></table-row></table>`)
}

func TestOpenDocumentSpreadsheet(t *testing.T) {
	assertText(t, fixture.Zip(sampleOpenSheet()),
		"--- sheet 1: Data ---", "[hidden sheet]",
		"1000001: x | x | | 03/04/24 (2024-03-04) | 2.5", "[comment on E1000001] Guess",
		"1000002: x | x | | 03/04/24 (2024-03-04) | 2.5")
}

func TestOpenDocumentPresentation(t *testing.T) {
	assertText(t, fixture.Zip(openDocument("presentation", "",
		`<footer-decl name="f">Acme</footer-decl><draw:page use-footer-name="f"><draw:frame><p>Title</p></draw:frame>`+
			`<notes><draw:frame><p>Smile</p></draw:frame></notes></draw:page><draw:page/>`)),
		"--- slide 1 ---", "Title", "[notes] Smile", "[footer] Acme", "--- slide 2 ---")
}

func TestLockedOpenDocument(t *testing.T) {
	parts := sampleOpenText()
	parts["content.xml"] = "\x8f\x02noise"
	parts["META-INF/manifest.xml"] = `<manifest><file-entry full-path="content.xml"><encryption-data/></file-entry></manifest>`
	assertStatus(t, fixture.Zip(parts), artifact.Encrypted, "password")
}

func sampleBook() fixture.Parts {
	return fixture.Parts{
		"mimetype":               "application/epub+zip",
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/book.opf": `<package><metadata><title>Tales</title><creator>Zoë</creator></metadata><manifest>` +
			`<item id="a" href="text/a%20b.xhtml"/><item id="z" href="z.xhtml"/></manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></package>`,
		"OPS/z.xhtml":             `<?xml version="1.0"?><html><head><title/><script src="x.js"/></head><body><p>First</p></body></html>`,
		"OPS/text/a b.xhtml":      `<html><body><p>Second</p></body></html>`,
		"META-INF/encryption.xml": `<encryption><CipherReference URI="OPS/font.otf"/></encryption>`,
	}
}

func TestBook(t *testing.T) {
	parts := sampleBook()
	assert.Equal(t, artifact.Metadata{Format: "epub", Title: "Tales", Author: "Zoë"}, assertText(t, fixture.Zip(parts), "First", "Second"))

	parts["META-INF/encryption.xml"] = `<encryption><CipherReference URI="OPS/z.xhtml"/></encryption>`
	assertStatus(t, fixture.Zip(parts), artifact.Encrypted, "locked")
}

func TestOpenDocumentChart(t *testing.T) {
	parts := openDocument("text", "", `<draw:frame><draw:object href="./Object 1"/></draw:frame>`)
	parts["Object 1/content.xml"] = openDocument("chart", "", `<chart><title><p>Sales</p></title></chart>`)["content.xml"]
	assertText(t, fixture.Zip(parts), "[chart] Sales")
}
