package purge_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/purge"
	"bothy.example/bothy/server/internal/repo/read"
	. "bothy.example/bothy/server/internal/repo/repotest" //nolint:staticcheck // It is the vocabulary of these tests.
)

const (
	key      = "quokka-7731-zebra"
	passport = "Passport 991234567 of Anna Example, born in 1980\n"
)

func try(c Cell, request models.PurgeRequest) (models.PurgeResult, error) {
	return purge.New(purge.Config{
		Commits: c.Commits, Upkeep: c.Upkeep, Blobs: c.Config.Blobs, Artifacts: c.Artifacts, Outbox: c.Config.Ledger,
		Logger: slog.Default(), ParsingPatience: time.Millisecond,
	}).Purge(c.Ctx(), c.Grant, request)
}

// run purges, and expects none of some words in the journal or in any Git object.
func run(c Cell, request models.PurgeRequest, gone ...string) models.PurgeResult {
	c.T.Helper()
	result, err := try(c, request)
	require.NoError(c.T, err)
	require.True(c.T, result.Erased)
	c.Verify()
	journal, err := os.ReadFile(c.Repo().JournalPath())
	require.NoError(c.T, err)
	stored := string(journal) + c.Git("cat-file", "--batch-all-objects", "--batch")
	for _, word := range append(gone, request.Texts...) {
		require.False(c.T, strings.Contains(stored, word), word)
	}
	return result
}

// parsed stands in for the workers.
func parsed(c Cell, content, format, text string) {
	described := artifact.Artifact{Status: artifact.Ready, Metadata: artifact.Metadata{Format: format}}
	require.NoError(c.T, c.Artifacts.Put(c.Ctx(), lfs.PointerTo([]byte(content)).OID, described, strings.NewReader(text)))
}

func putBytes(path, content string) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Base64: new([]byte(content))}
}

func TestAFileGoesThroughItsMovesAndOthersKeepTheirUndo(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"inbox/anna.txt": passport, "plan.md": "One.\n"})
	c.Land(Move("inbox/anna.txt", "hr/id-card.txt"), putBytes("hr/photo.dat", "\x00"+passport))
	c.AsRun("r1").Land(AppendTo("plan.md", "Two.\n"), AppendTo("hr/id-card.txt", "Checked.\n"))
	c.Land(Move("hr", "people"))
	c.Land(Remove("people/photo.dat"))
	_, err := c.Commits.CreateTag(c.Ctx(), c.Grant, "then", new(int64(2)))
	require.NoError(t, err)
	other := c.Replica()
	other.Verify()

	result := run(c, models.PurgeRequest{Paths: []string{"hr"}}, "991234567", "anna.txt", "id-card", "photo.dat")
	require.Equal(t, []string{"hr/id-card.txt", "hr/photo.dat", "inbox/anna.txt", "people/id-card.txt", "people/photo.dat"}, result.Removed)
	require.EqualValues(t, 6, result.Version)
	require.Equal(t, Content{"plan.md": "One.\nTwo.\n"}, other.Files())
	require.EqualValues(t, 3, other.State().Usage.Files)
	require.Zero(t, other.State().Stored.LFS)
	_, err = other.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "r1"})
	require.NoError(t, err)
	require.Equal(t, Content{"plan.md": "One.\n"}, c.Files())

	_, err = c.Replay(c.State().Version, Put("again.txt", passport))
	require.Equal(t, []string{"purged again.txt"}, Rules(t, err))
	_, err = c.Replay(c.State().Version, putBytes("again.dat", "\x00"+passport))
	require.Equal(t, []string{"purged "}, Rules(t, err))
	_, err = c.Replay(4, Put("people/id-card.txt", passport+"Edited.\n"))
	Refused(t, err, problem.HistoryChanged)
	_, err = try(c, models.PurgeRequest{Paths: []string{"hr"}})
	Refused(t, err, problem.NotFound)
}

func TestATextIsReplacedInFilesMessagesAndPaths(t *testing.T) {
	c := NewCell(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("key: " + key + "\r\n")
	require.NoError(t, err)
	long := strings.Repeat("An entry of the log.\n", 1000)
	submission := models.Submission{Base: new(int64(0)), Message: "Add " + key, Changes: Changes{
		Put("setup.md", "key = "+key+"\n"), Put(key+"/a.md", "A\n"), Put("[purged]/a.md", "B\n"), putBytes("wide.txt", wide), Put("log.txt", key+"\n"+long),
	}}
	first, err := c.Submit(c.Ctx(), c.Grant, "once", submission)
	require.NoError(t, err)
	parsed(c, wide, artifact.PlainText, key)
	c.AsRun("r1").Land(AppendTo("log.txt", "By the run.\n"))
	c.Land(AppendTo("log.txt", "Later.\n"), Put("other.md", "Other\n"))

	preview, err := try(c, models.PurgeRequest{Texts: []string{key}, DryRun: true})
	require.NoError(t, err)
	require.Equal(t, []string{"log.txt", "setup.md", "wide.txt"}, preview.Edited)
	require.Equal(t, 1, preview.Messages)
	require.Zero(t, c.State().Epoch)

	run(c, models.PurgeRequest{Texts: []string{key}})
	_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "r1"})
	require.NoError(t, err)
	wide, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("key: [purged]\r\n")
	require.Equal(t, Content{
		"setup.md": "key = [purged]\n", "[purged]-2/a.md": "A\n", "[purged]/a.md": "B\n", "wide.txt": wide, "other.md": "Other\n", "log.txt": "[purged]\n" + long + "Later.\n",
	}, c.Files())

	again, err := c.Submit(c.Ctx(), c.Grant, "once", submission)
	require.NoError(t, err)
	require.Equal(t, first.Version, again.Version)
	require.NotEqual(t, first.Tree, again.Tree)
	for _, stale := range []models.Change{Put("setup.md", "key = "+key+"\nMore.\n"), Put(key+"/a.md", "A\nMore.\n")} {
		_, err = c.Replay(3, stale)
		Refused(t, err, problem.HistoryChanged)
	}
	_, err = c.Replay(3, Put("other.md", "Other\nMore.\n"))
	require.NoError(t, err)
}

func TestWhatWouldKeepACopyStopsThePurge(t *testing.T) {
	c := NewCell(t)
	var workbook bytes.Buffer
	members := zip.NewWriter(&workbook)
	sheet, err := members.Create("word/document.xml")
	require.NoError(t, err)
	fmt.Fprintf(sheet, "<w:del><w:delText>%s</w:delText><w:delText>%s</w:delText></w:del>", key[:5], key[5:])
	require.NoError(t, members.Close())
	c.Land(putBytes("tracked.docx", workbook.String()), putBytes("wrapped.pdf", "%PDF-\x001"), putBytes("new.pdf", "%PDF-\x002"), Put("a.txt", passport), Put("copy.txt", passport))
	parsed(c, "%PDF-\x001", "pdf", key[:7]+"\n"+key[7:])

	request := models.PurgeRequest{Paths: []string{"a.txt"}, Texts: []string{key}}
	_, err = try(c, request)
	require.Equal(t, []string{"purge_incomplete copy.txt", "purge_incomplete new.pdf", "purge_incomplete tracked.docx", "purge_incomplete wrapped.pdf"}, Rules(t, err))
	require.Zero(t, c.State().Epoch)

	request.Paths, request.Keep = []string{"a.txt", "tracked.docx", "wrapped.pdf"}, []string{"copy.txt", "new.pdf"}
	require.Len(t, run(c, request).Kept, 2)
	require.Equal(t, Content{"copy.txt": passport, "new.pdf": "%PDF-\x002"}, c.Files())
	described, err := c.Artifacts.Reload(c.Ctx(), lfs.PointerTo([]byte("%PDF-\x001")).OID)
	require.NoError(t, err)
	require.Equal(t, artifact.Pending, described.Status)
}

func TestADocumentThatWasSavedUnderAnotherNameStopsThePurge(t *testing.T) {
	c := NewCell(t)
	c.Land(putBytes("draft.docx", "PK\x001"))
	c.Land(Remove("draft.docx"), putBytes("final.docx", "PK\x002"), putBytes("other.pdf", "%PDF-\x003"))
	for named, other := range map[string]string{"final.docx": "draft.docx", "draft.docx": "final.docx"} {
		_, err := try(c, models.PurgeRequest{Paths: []string{named}})
		require.Equal(t, []string{"purge_incomplete " + other}, Rules(t, err))
	}
	run(c, models.PurgeRequest{Paths: []string{"draft.docx", "final.docx"}})
	require.Equal(t, Content{"other.pdf": "%PDF-\x003"}, c.Files())
}

func TestCompactedAndTaggedVersionsArePurgedToo(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"setup.md": key + "\n", key + ".md": "Named.\n"})
	_, err := c.Commits.CreateTag(c.Ctx(), c.Grant, "first", nil)
	require.NoError(t, err)
	c.Land(Put("setup.md", "Gone.\n"), Remove(key+".md"))
	for i := range 4 {
		c.Land(Put("n.md", fmt.Sprintln(i)))
	}
	c.SetContract(models.ContractPatch{KeepCommits: new(int64(1)), KeepHours: new(int64(0)), AllowSecrets: &[]string{key + ".md"}})
	require.NoError(t, c.Upkeep.StartCompaction(c.Grant))
	require.Eventually(t, func() bool { return c.State().Oldest == 5 }, time.Minute, 10*time.Millisecond)

	c.SetContract(models.ContractPatch{MaxStoredBytes: new(c.State().Stored.Total() / 2)})
	run(c, models.PurgeRequest{Texts: []string{key}})
	run(c, models.PurgeRequest{Texts: []string{"Named"}})
	tagged := c.FilesAt(1)
	require.Equal(t, "[purged]\n", tagged["setup.md"])
	require.Equal(t, "[purged].\n", tagged["[purged].md"])

	reader, err := c.Reads.Open(c.Ctx(), c.Reading("n.md").Grant, read.Page{})
	require.NoError(t, err)
	defer reader.Close()
	history, err := reader.Log(c.Ctx(), read.Filter{})
	require.NoError(t, err)
	require.EqualValues(t, 6, history.Items[0].Version, "read paths hide the record")
}

func TestAWriteInFlightNeverNamesAnErasedUpload(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"setup.md": key + "\n"})
	writer, interrupt := Interruptible(c)
	interrupt(func(swap func() error) error {
		_, err := try(c, models.PurgeRequest{Texts: []string{key}})
		return errors.Join(err, swap())
	})
	changes := Changes{putBytes("logo.png", "\x00logo"), AppendTo("setup.md", "More.\n")}
	_, err := writer.Replay(base, changes...)
	Refused(t, err, problem.Unavailable)
	_, err = writer.Replay(base, changes...)
	require.NoError(t, err)
	require.Equal(t, Content{"setup.md": "[purged]\nMore.\n", "logo.png": "\x00logo"}, c.Files())
	c.Verify()
	require.NotContains(t, c.Git("cat-file", "--batch-all-objects", "--batch"), key)
}

func TestOnlyAnOwnerInPersonPurgesWhatMakesSense(t *testing.T) {
	c := NewCell(t)
	_, err := try(c.AsRun("r1"), models.PurgeRequest{Texts: []string{key}, DryRun: true})
	Refused(t, err, problem.Forbidden)
	for _, request := range []models.PurgeRequest{{}, {Texts: []string{"abc"}}, {Texts: []string{"purged"}}, {Paths: []string{"/"}}, {Paths: []string{".gitattributes"}}} {
		_, err = try(c, request)
		Refused(t, err, problem.InvalidRequest)
	}
}

func TestAPurgeThatLostItsLockToACollectionChangesNothing(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"setup.md": key + "\n"})
	purger, interrupt := Interruptible(c)
	interrupt(func(swap func() error) error {
		return errors.Join(c.Commits.Fence(c.Ctx(), c.Repo()), swap())
	})

	_, err := try(purger, models.PurgeRequest{Texts: []string{key}})

	Refused(t, err, problem.Unavailable)
	require.Zero(t, c.State().Epoch)
	run(c, models.PurgeRequest{Texts: []string{key}}, key)
}
