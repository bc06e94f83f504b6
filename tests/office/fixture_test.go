package office

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const repo = "/repos/acme/files"

type fixture struct {
	*harness.Server
	t     testing.TB
	admin *harness.Client
}

func start(t testing.TB, flags ...string) fixture {
	f := fixture{Server: harness.Start(t, harness.Options{Flags: flags}), t: t}
	f.admin = f.Admin()
	f.admin.CreateProject("acme")
	return f
}

// agent returns a client whose run has the agent's name.
func (f fixture) agent(name string) *harness.Client {
	return f.As(f.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: name, Run: name}).Token)
}

// checkout returns a sandbox whose folder is a checkout with every file's real content.
func (f fixture) checkout(client *harness.Client) *harness.Sandbox {
	sandbox := harness.NewSandbox(f.t, client)
	sandbox.Run("bothy", "checkout", "acme", ".", "--all")
	return sandbox
}

func submit(client *harness.Client, base int64, changes ...models.Change) harness.Reply {
	submission := models.Submission{OnStale: models.OnStaleReplay, Changes: changes}
	if base >= 0 {
		submission.Base = &base
	}
	return client.Do("POST", repo+"/submit", submission)
}

func put(path string, content []byte) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Base64: &content}
}

func setCell(cell string, value any) models.Change {
	return models.Change{Op: models.ChangeOpSetCells, Path: "m.xlsx", Cells: []models.CellEdit{{Cell: cell, Value: value}}}
}

func conflictOf(reply harness.Reply) models.PathConflict {
	return harness.Decode[models.Problem](reply.Want(http.StatusConflict)).Conflicts[0]
}

// workbook returns a file after a library set some cells of column B. Without a file, it makes one that has 1 in B1 to B9.
func workbook(t testing.TB, file []byte, cells map[int]any) []byte {
	book := excelize.NewFile()
	for row := 1; row <= 9; row++ {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]any{fmt.Sprint("line ", row), 1}))
	}
	if file != nil {
		var err error
		book, err = excelize.OpenReader(bytes.NewReader(file))
		require.NoError(t, err)
	}
	for row, value := range cells {
		require.NoError(t, book.SetCellValue("Sheet1", fmt.Sprint("B", row), value))
	}
	out, err := book.WriteToBuffer()
	require.NoError(t, err)
	return out.Bytes()
}

// column reads B1 to B9 with that library.
func column(t testing.TB, file []byte) string {
	book, err := excelize.OpenReader(bytes.NewReader(file))
	require.NoError(t, err)
	columns, err := book.GetCols("Sheet1")
	require.NoError(t, err)
	return strings.Join(columns[1][:9], " ")
}

func (f fixture) head(path string) []byte {
	return []byte(harness.NewSandbox(f.t, f.admin).Run("bothy", "cat", "-R", "acme", path))
}

// wordFile returns the smallest Word file that has some paragraphs.
func wordFile(t testing.TB, paragraphs ...string) []byte {
	const schemas = "http://schemas.openxmlformats.org/"
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"[Content_Types].xml": `<Types xmlns="` + schemas + `package/2006/content-types"><Override PartName="/word/document.xml" ` +
			`ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
		"_rels/.rels": `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r" Type="` + schemas +
			`officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml": `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>` +
			strings.Join(paragraphs, "</w:t></w:r></w:p><w:p><w:r><w:t>") + `</w:t></w:r></w:p></w:body></w:document>`,
	} {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}
