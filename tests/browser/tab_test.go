package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

const desktopWidth, desktopHeight = 1280, 860

// driver is what a tab needs of its browser.
type driver interface {
	// evaluate waits for an expression that gives a string, or a promise of one.
	evaluate(expression string) (string, error)
	press(keys string)
	// attach puts files into the first file input that a selector matches.
	attach(selector string, paths ...string)
	picture() []byte
}

// tab drives a browser tab as a user would: it reads, clicks, types and drops files.
type tab struct {
	driver
	t *testing.T
	// ctx is set in Chromium alone.
	ctx context.Context
	url string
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
		found, err := b.evaluate(`(async () => JSON.stringify(document.getElementById("app").ariaBusy === "false" && (` + expression + `) || null))()`)
		if err == nil && found != "null" {
			require.NoError(b.t, json.Unmarshal([]byte(found), &value))
			return value
		}
		if time.Now().After(deadline) {
			text, _ := b.evaluate("document.body.innerText")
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

// gone waits until the page no longer has a text.
func (b *tab) gone(text string) {
	b.t.Helper()
	await[bool](b, `!document.body.innerText.includes(%s)`, text)
}

// texts waits for some elements, and returns the text of each.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return await[[]string](b, `!!document.querySelector(%[1]s) && [...document.querySelectorAll(%[1]s)].map((each) => each.textContent)`, selector)
}

// run runs a script once the page has loaded.
func (b *tab) run(script string, args ...any) {
	b.t.Helper()
	await[bool](b, "("+script+", true)", args...)
}

func (b *tab) text() string { return await[string](b, "document.body.innerText") }

// click presses the first control that has this text and that nothing covers.
func (b *tab) click(label string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("a, button, summary")]
		.filter((control) => control.checkVisibility() && !control.disabled && control.innerText.replace(/\s+/g, " ").trim().startsWith(%s))
		.sort((x, y) => x.innerText.length - y.innerText.length)
		.some((control) => {
			control.scrollIntoView({ block: "nearest" });
			const { x, y, width, height } = control.getClientRects()[0];
			return control.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && (control.focus(), control.click(), true);
		})`, label)
	// The browser follows a link asynchronously, so the click waits for the next frame.
	// This fails if the click has led to another page, which ends the wait just as well.
	_, _ = b.evaluate(`new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, "")))`)
}

// fill replaces the content of the field that has this label.
func (b *tab) fill(label, keys string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("input, textarea")]
		.filter((box) => (box.ariaLabel ?? box.labels[0]?.firstChild.textContent) === %s)
		.some((box) => (box.focus(), box.select(), document.activeElement === box))`, label)
	b.press(keys)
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
		require.NoError(b.t, os.WriteFile(filepath.Join(folder, name+".png"), b.picture(), 0o600))
	}
}

func (b *tab) back() {
	b.t.Helper()
	await[bool](b, "(history.back(), true)")
}

// choose picks an option of the list that has this label.
func (b *tab) choose(label, option string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("select")].filter((list) => list.labels[0]?.firstChild.textContent === %s)
		.some((list) => (list.value = [...list.options].find((each) => each.text === %s).value, list.dispatchEvent(new Event("change"))))`, label, option)
}

func (b *tab) clickLabelled(label string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll("[aria-label]")].some((control) => control.ariaLabel === %s && control.checkVisibility() && (control.click(), true))`, label)
}
