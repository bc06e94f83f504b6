package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// compactPast folds away the content of at least the versions before one.
func (w workspace) compactPast(version int64) {
	w.mira.Do(http.MethodPatch, api+"/contract", object{"compact_after": 4, "keep_commits": 2, "keep_hours": 0}).Want(http.StatusOK)
	require.Eventually(w.t, func() bool {
		return harness.Decode[models.Compaction](w.mira.Do(http.MethodPost, api+"/compaction", nil)).OldestVersion >= version
	}, harness.Patience, 10*harness.Tick)
}

func (w workspace) seen() int64 {
	mark := harness.Decode[models.Bookmark](w.mira.Do(http.MethodGet, "/projects/acme/repos/files/bookmark", nil))
	if mark.Seen == nil {
		return -1
	}
	return *mark.Seen
}

func TestHistoryCountsAsSeenOnlyWhenSomeoneLooks(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	put(w.mira, "Evening work", files{"a.md": "a\n"})
	w.open(pages + "history")
	w.see("So far", "Evening work")
	require.Eventually(t, func() bool { return w.seen() == 1 }, harness.Patience, harness.Tick)
	for i := range 2 {
		put(w.agent("analyst", fmt.Sprint("night-", i)), "Night work", files{"b.md": fmt.Sprintln(i)})
		w.see(fmt.Sprint("run night-", i))
	}
	assert.EqualValues(t, 1, w.seen())

	phone := openTab(t, w.url)
	phone.signIn(w.mira.Token)
	phone.open(pages + "browse")
	phone.see("History 2")
	w.press("j")
	require.Eventually(t, func() bool { return w.seen() == 3 }, harness.Patience, harness.Tick)
	phone.click("History")
	phone.see("Since your last visit: 2 versions")
	phone.click("Mark as seen")
	phone.see("Nothing new since your last visit")
}

func TestALongRunHasItsTrueSizeAndHidesNobody(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "My own work", files{"mine.md": "a\n"})
	agent := w.agent("analyst", "night-7")
	for i := range 260 {
		submit(agent, fmt.Sprint("Step ", i), object{"op": "append", "path": fmt.Sprint("n", i%30, ".md"), "text": "x\n"})
	}
	w.open(pages + "history")
	w.see("260 versions · 30 files", "My own work", "At work")
	w.open(pages + "history?agent=analyst")
	w.click("Show more")
	w.see("Step 205")
	w.click("Review")
	w.see("260 versions")
	put(agent, "One step more", files{"last.md": "x\n"})
	w.see("261 versions · 31 files", "One step more")

	w.click("Undo run…")
	w.see("This run can still write", "31 files will change")
	w.click("Deleted n9.md")
	await[bool](w.tab, `[...document.querySelectorAll("dialog details")].at(-1).querySelectorAll("del").length === 9`)
	w.click("Stop the run…")
	w.click("Stop it")
	w.see("The run has been stopped", "31 files will change")
	assert.NotContains(t, w.text(), "can still write")
	agent.Do(http.MethodGet, api+"/head", nil).Want(http.StatusUnauthorized)
	w.click("Undo the run")
	w.see("Undone in v")
}

func TestOpenPagesStopPromisingWhatCompactionTook(t *testing.T) {
	w := newBusyWorkspace(t)
	agent := w.agent("analyst", "night-7")
	var last int64
	for i := range 6 {
		last = put(agent, fmt.Sprint("Step ", i+1), files{"a.md": fmt.Sprintln(i)})
	}
	w.open(pages + "history?agent=analyst")
	w.see("Every version can be restored", "Undo run…")
	w.compactPast(last)
	w.see("You can restore back to version", "too old to undo", "Step 2 No longer kept")
	assert.NotContains(t, w.text(), "Undo run…")

	w.mira.Do(http.MethodPatch, api+"/contract", object{"keep_hours": 100}).Want(http.StatusOK)
	oldest := harness.Decode[models.Compaction](w.mira.Do(http.MethodGet, api+"/compaction", nil)).OldestVersion
	w.open(fmt.Sprint(pages, "changes?version=", oldest))
	w.see("is no longer kept. These are the files")
	assert.NotContains(t, w.text(), "Undo this change")
	w.open(pages + "browse?version=1")
	w.see("No longer kept", "You can go back as far as")
}

func TestOneFileIsRestoredUnderItsNewName(t *testing.T) {
	w := newBusyWorkspace(t)
	agent := w.agent("analyst", "night-7")
	first := put(w.mira, "Start", files{"plan.md": "Good.\n"})
	move(agent, "plan.md", "q3/plan v2.md")
	put(agent, "Spoil", files{"q3/plan v2.md": "Bad.\n"})
	w.browse("plan.md")
	w.see("plan.md has been moved")
	w.click("Go to where it is now")
	w.click("Earlier versions")
	w.screenshot("file-history")
	w.clickLabelled(fmt.Sprintf("Restore version %d…", first))
	w.see("Changed q3/plan v2.md", "Bad.", "Good.")
	put(agent, "Spoil more", files{"q3/plan v2.md": "Worse.\n"})
	w.click("Restore")
	w.see("This is the new preview", "Worse.")
	w.click("Restore")
	w.see("Done, as version", "Download")
	assert.Equal(t, "Good.\n", w.read("q3/plan v2.md"))
	w.mira.Do(http.MethodGet, api+"/file?path=plan.md", nil).Want(http.StatusNotFound)

	submit(agent, "Tidy", object{"op": "delete", "path": "q3"})
	w.browse("q3/plan v2.md")
	w.click("Bring it back…")
	w.click("Restore")
	w.see("Good.", "Download")
}

func TestARunsLinkLeadsToTheRepositoryThatItWroteTo(t *testing.T) {
	w := newBusyWorkspace(t)
	w.mira.Do(http.MethodPost, "/projects/acme/repos", object{"name": "brain", "kind": "knowledge"}).Want(http.StatusCreated)
	w.agent("analyst", "night-7").Do(http.MethodPut, "/repos/acme/brain/file?path=memory.md&message=Remember", "a\n").Want(http.StatusOK)
	w.open(pages + "agents")
	w.click("night-7")
	w.see("Remember", "memory.md")
}
