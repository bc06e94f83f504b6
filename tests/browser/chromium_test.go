package browser

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// openTab starts Chromium. A JavaScript exception, an alert or a violation of the content security policy fails the test.
func openTab(t *testing.T, url string) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "install Chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.IgnoreCertErrors, chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WSURLReadTimeout(harness.Patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root with its sandbox.
	}
	allocator, endBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(endBrowser)
	return newChromiumTab(allocator, t, url)
}

// another opens a second tab of the same browser, which shares its session.
func (b *tab) another() *tab { return newChromiumTab(b.ctx, b.t, b.url) }

func newChromiumTab(browser context.Context, t *testing.T, url string) *tab {
	ctx, endTab := chromedp.NewContext(browser)
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		endTab()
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
	b := &tab{t: t, ctx: ctx, url: url}
	b.driver = chromium{b}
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

type chromium struct{ b *tab }

func (c chromium) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(c.b.ctx, harness.Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) press(keys string) { c.b.do(chromedp.KeyEvent(keys)) }

func (c chromium) attach(selector string, paths ...string) {
	c.b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths, chromedp.NodeReady))
}

func (c chromium) picture() []byte {
	picture, err := chromedp.Run(c.b.ctx, chromedp.CaptureScreenshot())
	require.NoError(c.b.t, err)
	return picture
}
