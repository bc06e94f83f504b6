package browser

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUsersTextStaysText(t *testing.T) {
	w := newWorkspace(t)
	var visits atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer elsewhere.Close()

	const markup = `<img id=planted src=x onerror=alert(1)>`
	name := markup + " #?&%41'.md"
	put(w.agent("analyst", "night-7"), markup, files{
		name: markup + "\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1)) [b](JaVa&#83;cript:alert(1)) [c](data:text/html,x) [d](//a.example) " +
			"[e](../../../api/v1/me) [f](%zz) ![pixel](" + elsewhere.URL + "/pixel.png) ![drawing](drawing.svg)\n",
		"drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="alert(1)"><script>alert(1)</script>` +
			`<image href="` + elsewhere.URL + `/inner.png"/><rect id="planted" width="40" height="40"/></svg>`,
		"page.html": "<p>A web page</p><script>alert(1)</script>" + markup,
		"cells.csv": "__proto__," + markup + "\n1,2\n",
		"memo.docx": wordFile(t, "&lt;img id=planted src=x onerror=alert(1)&gt;"),
	})
	assertNoInjectedMarkup := func() {
		t.Helper()
		assert.Equal(t, "[]", await[string](w.tab, `"[" + [...document.querySelectorAll("#planted, body script, iframe, object, a:not([href^='#/'], [download], [href^='http://127.0.0.1'])")]
			.map((element) => element.outerHTML) + "]"`))
	}
	for _, page := range []string{
		"browse", "browse?path=cells.csv", "browse?path=memo.docx", "history", "changes?version=1", "changes?run=night-7",
		"search?q=" + url.QueryEscape(markup), "search?mode=question&q=planted", "browse?path=" + url.QueryEscape("no "+markup),
	} {
		w.open(pages + page)
		w.see(markup)
		assertNoInjectedMarkup()
	}
	w.browse("")
	w.click(name)
	w.see("<script>alert(1)</script>", "Image on another site: pixel")
	await[bool](w.tab, `document.querySelector("main img").naturalWidth === 40`)
	assertNoInjectedMarkup()
	w.browse("page.html")
	w.see("A web page")
	assertNoInjectedMarkup()

	// A file that is opened by its API address is downloaded, and never shown as a page.
	_, err := chromedp.CallBrowser(w.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny"})
	require.NoError(t, err)
	for _, path := range []string{"page.html", "drawing.svg"} {
		require.ErrorContains(t, chromedp.Do(w.ctx, chromedp.Navigate(w.url+"/api/v1"+api+"/file?path="+path)), "ERR_ABORTED")
	}
	assert.Contains(t, await[string](w.tab, `(() => { try { document.body.innerHTML = "<p>" } catch (error) { return error.message } })()`), "TrustedHTML")
	assert.Zero(t, visits.Load(), "showing a file contacts no other site")
}
