package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/textcode"
)

// parsingWait is in seconds.
const parsingWait = 10

type readInput struct {
	inRepo
	Path      string `json:"path"`
	Version   *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
	StartLine uint   `json:"start_line,omitempty" jsonschema:"from 1"`
	Lines     uint   `json:"lines,omitempty" jsonschema:"at most this many lines"`
	SkipBytes uint   `json:"skip_bytes,omitempty" jsonschema:"bytes of the first line to skip, to go on with a very long one"`
	Pages     string `json:"pages,omitempty" jsonschema:"pages of a PDF, slides or sheets, such as 2,7-9"`
	Parsed    bool   `json:"parsed,omitempty" jsonschema:"for HTML, RTF, mail or an image: the parsed text, and not the file itself"`
	Cells     bool   `json:"cells,omitempty" jsonschema:"for an xlsx workbook: exact values and formulas"`
	Range     string `json:"range,omitempty" jsonschema:"only these cells: a sheet, or Model!A1:C9"`
	Image     bool   `json:"image,omitempty" jsonschema:"a picture of one page of a PDF, to see a chart or check a scan"`
}

func read(ctx context.Context, repo repository, in readInput) (answer, error) {
	in.Path = pathrule.Clean(in.Path)
	if in.Image {
		return readImage(ctx, repo, in)
	}
	if in.Cells || in.Range != "" {
		text, err := readCells(ctx, repo, in)
		return answer{text: text}, err
	}
	in.Parsed = in.Parsed || strings.HasPrefix(in.Path, pathrule.ParsedDir+"/")
	var document *models.ManifestItem
	if !in.Parsed && in.Pages == "" {
		var err error
		document, err = documentAt(ctx, repo, in)
		if err != nil {
			return answer{}, err
		}
	}
	if isImage := document != nil && document.Metadata.Width > 0; isImage {
		got, err := readImage(ctx, repo, in)
		if document.Status == models.ManifestItemStatusReady {
			got.text += "; parsed=true gives its text"
		}
		return got, err
	}
	text, err := readText(ctx, repo, in, document)
	return answer{text: text}, err
}

// readText gives a document's parsed text, and any other file's own text.
func readText(ctx context.Context, repo repository, in readInput, document *models.ManifestItem) (string, error) {
	parsed := in.Parsed || in.Pages != "" || document != nil
	content, err := open(ctx, repo, in, parsed)
	if err != nil {
		return "", err
	}
	defer content.Close()
	raw := bufio.NewReader(content)
	mark, err := raw.Peek(2)
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a connection that broke.
		return "", err
	}
	utf16 := textcode.IsUTF16(mark)
	lines := bufio.NewReaderSize(textcode.NewReader(raw), textBudget+utf8.UTFMax)
	start, err := lines.Peek(lfs.SniffSize)
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a connection that broke.
		return "", err
	}
	if lfs.IsBinary(start) {
		return "", failed("%s is binary, and has no parsed text", in.Path).WithHint("Call download for a link to its bytes.")
	}
	text, more, err := window(lines, in)
	if err != nil {
		return "", err
	}
	heading := fmt.Sprintf("%s at version %d", in.Path, content.Version)
	if parsed {
		heading += ", parsed text"
	}
	if office.KindOf(in.Path) == office.Workbook {
		heading += " with rounded numbers; cells=true gives exact values and formulas"
	}
	if document != nil && document.Reason != "" {
		heading += " (" + document.Reason + ")"
	}
	if in.StartLine > 1 {
		heading += fmt.Sprintf(", from line %d", in.StartLine)
	}
	text, certain := textcode.DecodeLines(text)
	if !certain {
		heading += "; " + textcode.Guess + ": edit and append take only ASCII, and write would save the guess as UTF-8"
	} else if utf16 {
		heading += ", UTF-16: only write can change it, and saves it as UTF-8"
	}
	if in.Version == nil && (!parsed || office.KindOf(in.Path).Merges()) {
		repo.remember(in.Path, content.Version)
	}
	if more != "" {
		more = fmt.Sprintf("[more: call again with version=%d and %s]", content.Version, more)
	}
	return heading + "\n" + string(text) + more, nil
}

func open(ctx context.Context, repo repository, in readInput, parsed bool) (*bothy.Content, error) {
	if !parsed {
		return repo.File(ctx, models.GetFileParams{Path: in.Path, Version: in.Version})
	}
	params := models.GetTextParams{Path: in.Path, Version: in.Version, Pages: optional(in.Pages)}
	content, err := repo.Text(ctx, params)
	if !bothy.HasCode(err, bothy.CodeNotReady) || !in.Parsed && in.Pages == "" {
		return content, err
	}
	// documentAt has not waited for this document.
	if _, err := bothy.Collect(repo.Manifest(ctx, models.GetManifestParams{Path: &in.Path, Version: in.Version, Wait: new(parsingWait)})); err != nil {
		return nil, err
	}
	return repo.Text(ctx, params)
}

// documentAt returns nil for a file whose own bytes are to be read. It gives a new document a moment to be parsed.
func documentAt(ctx context.Context, repo repository, in readInput) (*models.ManifestItem, error) {
	for file, err := range repo.Tree(ctx, models.ListTreeParams{Path: scope(in.Path), Version: in.Version, Limit: new(1)}) {
		if err == nil && pathrule.AsSeen(file.Path) != pathrule.AsSeen(in.Path) {
			err = failed("%q is a folder", in.Path).WithHint("Call list on it.")
		}
		if err != nil || !file.LFS {
			return nil, err
		}
		break
	}
	params := models.GetManifestParams{Path: scope(in.Path), Version: in.Version}
	items, err := bothy.Collect(repo.Manifest(ctx, params))
	if err == nil && len(items) > 0 && items[0].Status == models.ManifestItemStatusPending && items[0].Metadata.Width == 0 {
		params.Wait = new(parsingWait)
		items, err = bothy.Collect(repo.Manifest(ctx, params))
	}
	if err != nil || len(items) == 0 || items[0].Status == models.ManifestItemStatusUnsupported || items[0].Metadata.Format == artifact.PlainText {
		return nil, err
	}
	return &items[0], nil
}

// window returns as many of the requested lines as fit the budget, and the tool arguments that continue from there.
func window(lines *bufio.Reader, in readInput) (text []byte, more string, err error) {
	first := max(in.StartLine, 1)
	for line := uint(1); line < first && err == nil; {
		_, err = lines.ReadSlice('\n')
		if err == nil {
			line++
		} else if errors.Is(err, bufio.ErrBufferFull) {
			err = nil
		}
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, lines, int64(in.SkipBytes))
	}
	if err == nil {
		text, err = lines.Peek(textBudget + 1)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a connection that broke.
		return nil, "", err
	}
	if len(text) == 0 && (first > 1 || in.SkipBytes > 0) {
		return nil, "", failed("%s ends before that", in.Path).WithHint("Start at an earlier line.")
	}
	fitting, more := fit(text, in, textBudget)
	if !utf8.Valid(fitting) {
		// A guessed letter takes up to three bytes.
		fitting, more = fit(text, in, textBudget/3)
	}
	return fitting, more, nil
}

func fit(text []byte, in readInput, budget int) (fitting []byte, more string) {
	first := max(in.StartLine, 1)
	end, count := 0, uint(0)
	for line := range bytes.Lines(text) {
		if end+len(line) > budget || count == in.Lines && count > 0 {
			break
		}
		end = end + len(line)
		count++
	}
	switch {
	case end == len(text):
		return text, ""
	case end > 0:
		return text[:end], fmt.Sprintf("start_line=%d", first+count)
	}
	end = budget
	for !utf8.RuneStart(text[end]) && end > budget-utf8.UTFMax {
		end--
	}
	return append(text[:end:end], '\n'), fmt.Sprintf("start_line=%d and skip_bytes=%d", first, in.SkipBytes+uint(end))
}
