package browser

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// line is the browser's connection to the server, which a test can break.
type line struct {
	*httptest.Server
	// down refuses every request. With cutAtWrite, the line goes down once a write has reached the server.
	down, cutAtWrite atomic.Bool
	// held keeps writes waiting, and waiting counts them.
	held    atomic.Bool
	waiting atomic.Int64
	// With delay, writes break off and the first is kept. It arrives just before the next write, whose reply is lost.
	delay atomic.Bool
	late  atomic.Pointer[http.Request]
}

func newWorkspaceOnALine(t *testing.T) (workspace, *line) {
	t.Parallel()
	server, l := harness.Start(t, harness.Options{}), &line{}
	target, err := url.Parse(server.URL)
	require.NoError(t, err)
	relay := httputil.NewSingleHostReverseProxy(target)
	relay.ErrorLog = log.New(io.Discard, "", 0)
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isWrite := r.Header.Get("Idempotency-Key") != ""
		if isWrite && l.held.Load() {
			l.waiting.Add(1)
			for l.held.Load() && r.Context().Err() == nil {
				time.Sleep(harness.Tick)
			}
		}
		if isWrite && l.delay.Load() {
			body, _ := io.ReadAll(r.Body)
			late := r.Clone(t.Context())
			late.Body = io.NopCloser(bytes.NewReader(body))
			l.late.CompareAndSwap(nil, late)
			panic(http.ErrAbortHandler)
		} else if isWrite && l.late.Load() != nil {
			relay.ServeHTTP(httptest.NewRecorder(), l.late.Swap(nil))
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if isWrite && l.cutAtWrite.CompareAndSwap(true, false) {
			l.down.Store(true)
			relay.ServeHTTP(httptest.NewRecorder(), r)
		}
		if l.down.Load() {
			panic(http.ErrAbortHandler)
		}
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		l.held.Store(false)
		l.CloseClientConnections()
		l.Close()
	})
	return workspaceIn(openTab(t, l.URL), server).keepAgentsWriting(), l
}

func TestALostReplyNeverDoublesOrDeniesAChange(t *testing.T) {
	w, l := newWorkspaceOnALine(t)
	put(w.mira, "Start", files{"log.md": "- one\n"})
	w.open(pages + "edit?path=log.md")
	w.fill("Text", "- one\r- call Ann\r")
	l.cutAtWrite.Store(true)
	w.click("Save")
	w.see("may have been saved already")
	w.screenshot("doubt")
	w.fill("Text", "- one\r- ring Bo at nine\r")
	l.down.Store(false)
	w.see("Your save did arrive")
	w.click("Save")
	w.see("Download")
	assert.Equal(t, "- one\n- ring Bo at nine\n", w.read("log.md"))

	// The doubt outlives a reload.
	w.click("Edit")
	w.fill("Text", "- one\r- two\r")
	l.cutAtWrite.Store(true)
	w.click("Save")
	w.see("may have been saved already")
	w.fill("Text", "- one\r- three\r")
	w.do(chromedp.Navigate("about:blank"))
	l.down.Store(false)
	w.do(chromedp.Navigate(w.url + "/" + pages + "browse"))
	w.click("Go on editing")
	w.see("Your last save did arrive")
	w.click("Save")
	w.see("Download")
	assert.Equal(t, "- one\n- three\n", w.read("log.md"))

	put(w.agent("analyst", "night-7"), "Add", files{"a.md": "a\n"})
	w.open(pages + "changes?run=night-7")
	w.click("Undo run…")
	w.see("1 file will change")
	l.cutAtWrite.Store(true)
	w.click("Undo the run")
	w.see("may have been saved already", "Close")
	l.down.Store(false)
	w.see("Done, as version")
}

func TestASaveThatArrivesLateDoesNotPassForTheNextOne(t *testing.T) {
	w, l := newWorkspaceOnALine(t)
	put(w.mira, "Start", files{"log.md": "- one\n"})
	w.open(pages + "edit?path=log.md")
	w.fill("Text", "- one\r- call Ann\r")
	l.delay.Store(true)
	w.click("Save")
	w.see("has not reached the server")
	l.delay.Store(false)
	w.fill("Text", "- one\r- ring Bo at nine\r")
	w.click("Save")
	w.see("Download")
	assert.Equal(t, "- one\n- ring Bo at nine\n", w.read("log.md"))
}

func TestWhatHasBeenSentCannotSeemCancelled(t *testing.T) {
	w, l := newWorkspaceOnALine(t)
	put(w.mira, "Start", files{"d/a.md": "a\n", "d/b.md": "b\n"})
	w.browse("d/a.md")
	w.click("Delete")
	w.see("This deletes 1 file")
	l.held.Store(true)
	w.click("Delete")
	await[bool](w.tab, `document.querySelector("dialog .closing").disabled`)
	w.press(kb.Escape + kb.Escape)
	await[bool](w.tab, `document.querySelector("dialog").open`)
	l.held.Store(false)
	w.see("Done, as version")

	// Each of these files is a version of its own.
	film := strings.Repeat("\x00frame", 3<<20)
	local := onDisk(t, files{"1.mp4": film + "1", "2.mp4": film + "2", "3.mp4": film + "3"})
	l.held.Store(true)
	w.drop(filepath.Join(local, "1.mp4"), filepath.Join(local, "2.mp4"), filepath.Join(local, "3.mp4"))
	require.Eventually(t, func() bool { return l.waiting.Load() == 2 }, harness.Patience, harness.Tick)
	w.press(kb.Escape + kb.Escape)
	w.see("Sending 3 files")
	w.click("Stop")
	l.held.Store(false)
	w.see("The upload stopped with")
	if len(w.paths("d")) == 1 {
		w.see("3 files not sent. Uploaded 0 files.")
	} else {
		w.see("2 files not sent. Uploaded 1 file.")
	}
}

func TestAPageSaysWhenItIsNoLongerLive(t *testing.T) {
	w, l := newWorkspaceOnALine(t)
	w.browse("")
	w.see("At work now", "scribe", "clerk")
	l.down.Store(true)
	l.CloseClientConnections()
	w.see("Live updates have stopped")
	w.screenshot("stopped")
	put(w.mira, "Meanwhile", files{"meanwhile.md": "x\n"})
	l.down.Store(false)
	w.see("meanwhile.md")
	w.gone("Live updates have stopped")
}
