package browser

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	api   = "/repos/acme/files"
	pages = "#/p/acme/files/"
)

type files map[string]string

// workspace is a server with the project acme, and a browser in which its owner, mira, is signed in.
type workspace struct {
	*tab
	server *harness.Server
	mira   *harness.Client
}

func newWorkspace(t *testing.T) workspace { return newWorkspaceOn(t, harness.Options{}) }

func newWorkspaceOn(t *testing.T, options harness.Options) workspace {
	t.Helper()
	server := harness.Start(t, options)
	w := workspace{openTab(t, server.URL), server, server.Admin().CreateUser("mira")}
	w.mira.CreateProject("acme")
	w.signIn(w.mira.Token)
	return w
}

func (w workspace) agent(name, run string) *harness.Client {
	return w.server.As(w.mira.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: name, Run: run}).Token)
}

func (w workspace) browse(path string) { w.open(pages + "browse?path=" + url.QueryEscape(path)) }

// read returns a file that is not in LFS.
func (w workspace) read(path string) string {
	return string(w.mira.Do(http.MethodGet, api+"/file?path="+url.QueryEscape(path), nil).Want(http.StatusOK).Body)
}

// put writes files on top of the head, as one version.
func put(writer *harness.Client, message string, content files) {
	head := harness.Decode[models.Head](writer.Do(http.MethodGet, api+"/head", nil))
	var changes []map[string]any
	for _, path := range slices.Sorted(maps.Keys(content)) {
		changes = append(changes, map[string]any{"op": "put", "path": path, "base64": []byte(content[path])})
	}
	writer.Do(http.MethodPost, api+"/submit", map[string]any{"base": head.Version, "message": message, "changes": changes}).Want(http.StatusOK)
}

// onDisk writes files into a new folder.
func onDisk(t *testing.T, content files) string {
	folder := t.TempDir()
	for name, text := range content {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

func wordFile(t *testing.T, paragraphs ...string) string {
	body := ""
	for _, text := range paragraphs {
		body += fmt.Sprintf("<w:p><w:r><w:t>%s</w:t></w:r></w:p>", text)
	}
	const schemas = "http://schemas.openxmlformats.org/"
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types"><Override PartName="/word/document.xml" ` +
			`ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`},
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r1" ` +
			`Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + body + `</w:body></w:document>`},
	} {
		file, err := writer.Create(part[0])
		require.NoError(t, err)
		fmt.Fprint(file, part[1])
	}
	require.NoError(t, writer.Close())
	return archive.String()
}

// workbook has one row on each of its sheets.
func workbook(t *testing.T, sheets int) string {
	book := excelize.NewFile()
	for i := 1; i <= sheets; i++ {
		name := fmt.Sprint("Sheet", i)
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow(name, "A1", &[]any{"Travel budget", 1000 * i}))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func barChart(t *testing.T, heights ...int) string {
	picture := image.NewRGBA(image.Rect(0, 0, 60*len(heights), 120))
	for i, height := range heights {
		draw.Draw(picture, image.Rect(60*i, 120-height, 60*i+48, 120), image.NewUniform(color.RGBA{R: 70, G: 140, B: 115, A: 255}), image.Point{}, draw.Src)
	}
	var content bytes.Buffer
	require.NoError(t, png.Encode(&content, picture))
	return content.String()
}
