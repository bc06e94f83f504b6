package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

const desktopWidth, desktopHeight = 1280, 860

// tab drives a browser tab as a user would: it reads, clicks, types and drops files. A JavaScript exception, an
// alert or a violation of the content security policy fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
	url string
}

func openTab(t *testing.T, url string) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "install Chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WSURLReadTimeout(harness.Patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root with its sandbox.
	}
	allocator, endBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, endTab := chromedp.NewContext(allocator)
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		endTab()
		endBrowser()
		watchers.Wait()
	})
	messages := chromedp.Console(ctx)
	dialogs := chromedp.Events(ctx, page.JavascriptDialogOpening)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
				t.Errorf("in the console: %s", message.Text)
			}
		}
	})
	watchers.Go(func() {
		for dialog, err := range dialogs {
			if err == nil {
				assert.EqualValues(t, "beforeunload", dialog.Type)
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) // The tab may be closing.
			}
		}
	})
	b := &tab{t, ctx, url}
	b.emulate(desktopWidth, desktopHeight, "light")
	b.do(chromedp.Navigate(url))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

func (b *tab) emulate(width, height int64, scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
	b.do(chromedp.EmulateViewport(width, height))
}

// await returns the first truthy value of an expression, once the page has loaded. Each %s stands for an argument, as JSON.
func await[T any](b *tab, expression string, args ...any) (value T) {
	b.t.Helper()
	for i, arg := range args {
		encoded, err := json.Marshal(arg)
		require.NoError(b.t, err)
		args[i] = encoded
	}
	expression = fmt.Sprintf(expression, args...)
	for deadline := time.Now().Add(harness.Patience); ; time.Sleep(harness.Tick) {
		found, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`JSON.stringify(document.getElementById("app").ariaBusy === "false" && (`+expression+`) || null)`))
		if err == nil && found != "null" {
			require.NoError(b.t, json.Unmarshal([]byte(found), &value))
			return value
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never true: %s\nerror: %v\nthe page says:\n%.3000s", expression, err, text)
		}
	}
}

// open goes to an address, as a link does.
func (b *tab) open(url string) {
	b.t.Helper()
	await[bool](b, `(history.pushState(null, "", %s), dispatchEvent(new HashChangeEvent("hashchange")))`, url)
}

func (b *tab) signIn(token string) {
	b.t.Helper()
	b.fill("Token", token+"\r")
	b.see("Sign out")
}

func (b *tab) see(texts ...string) {
	b.t.Helper()
	await[bool](b, `%s.every((text) => document.body.innerText.replace(/\s+/g, " ").includes(text))`, texts)
}

func (b *tab) text() string { return await[string](b, "document.body.innerText") }

// click presses the first control that has this text and that nothing covers.
func (b *tab) click(label string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("a, button, summary")]
		.filter((control) => control.checkVisibility() && control.innerText.replace(/\s+/g, " ").trim().startsWith(%s))
		.sort((x, y) => x.innerText.length - y.innerText.length)
		.some((control) => {
			control.scrollIntoView({ block: "nearest" });
			const { x, y, width, height } = control.getClientRects()[0];
			return control.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && (control.focus(), control.click(), true);
		})`, label)
	// The browser follows a link asynchronously, so the click waits for the next frame.
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	// This fails if the click has led to another page, which ends the wait just as well.
	_ = chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void]("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))", chromedp.EvalAwaitPromise))
}

// fill replaces the content of the field that has this label.
func (b *tab) fill(label, keys string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("input, textarea")]
		.filter((box) => (box.ariaLabel ?? box.labels[0]?.firstChild.textContent) === %s)
		.some((box) => (box.focus(), box.select(), document.activeElement === box))`, label)
	b.press(keys)
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// drop drags files or folders from this computer onto the page.
func (b *tab) drop(paths ...string) {
	b.t.Helper()
	await[bool](b, `!!document.querySelector(".drop") && !document.querySelector("dialog")`)
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: step, X: 300, Y: 300, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1},
		})
		require.NoError(b.t, err)
	}
}

// secret reads a token or a link that is shown once.
func (b *tab) secret() string {
	b.t.Helper()
	secret := await[string](b, `document.querySelector(".secret").value`)
	b.click("Done")
	return secret
}

func (b *tab) screenshot(name string) {
	b.t.Helper()
	if folder := os.Getenv("BOTHY_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}

func (b *tab) back() {
	b.t.Helper()
	await[bool](b, "(history.back(), true)")
}
