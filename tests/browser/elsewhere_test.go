package browser

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

func TestTheMainPathsInFirefox(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	workspaceIn(openFirefox(t, server.URL), server).keepAgentsWriting().walkTheMainPaths("firefox")
}

func TestTheMainPathsOnACellBehindNginx(t *testing.T) {
	t.Parallel()
	s3, address := services.S3(t), testenv.FreeAddress(t)
	options := harness.Options{Data: t.TempDir(), Front: harness.NewFront(t), Env: s3.Env(), Flags: []string{
		"--redis", services.Redis(t).URL, "--s3-bucket", s3.Bucket, "--s3-endpoint", s3.Endpoint, "--public-url", "https://" + address,
	}}
	server := harness.Start(t, options)
	harness.Start(t, options)
	harness.Nginx(t, address, server.URL)
	workspaceIn(openTab(t, "https://"+address), server).keepAgentsWriting().walkTheMainPaths("nginx")
}

func (w workspace) walkTheMainPaths(name string) {
	t, agent := w.t, w.agent("analyst", "night-7")
	content := files{
		"plan.md": "The price is 10.\n\nWe start in May.\n", "chart.png": barChart(t, 10, 20), "lease.pdf": pdfFile("The lease ends in March."),
		"m.xlsx": workbook(t, 2), "film.mp4": strings.Repeat("\x00frame", 3<<20), "wide.txt": "\xff\xfeK\x00\xf6\x00l\x00n\x00",
	}
	var picked []string
	local := onDisk(t, content)
	for name := range content {
		picked = append(picked, filepath.Join(local, name))
	}
	w.browse("")
	w.see("busy")
	w.attach("input[type=file]:not([webkitdirectory])", picked...)
	w.see("Uploaded 6 files.", "film.mp4")
	w.attach("input[type=file]:not([webkitdirectory])", picked...)
	w.see("6 files had not changed.")
	w.awaitParsing()
	for _, path := range []string{"chart.png", "lease.pdf"} {
		w.browse(path)
		await[bool](w.tab, `document.querySelector("main img")?.naturalWidth > 0`)
	}
	w.see("The lease ends in March.")
	w.screenshot(name + "-pdf")
	w.browse("wide.txt")
	w.see("Köln")
	w.browse("m.xlsx")
	w.click("Sheet2")
	w.see("Travel budget 2000")

	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "The price is 12.\r\rWe start in May.\r")
	put(agent, "Revise", files{"plan.md": "The price is 11.\n\nWe start in June.\n"})
	w.see("has changed this file")
	w.click("Save")
	w.see("also changed 1 place")
	w.pick(0, "theirs")
	w.screenshot(name + "-conflict")
	w.click("Save with these choices")
	w.see("The price is 11.", "Download")

	w.click("History")
	put(agent, "Add a note", files{"note.md": "x\n"})
	w.see("Add a note")
	w.screenshot(name + "-history")
	w.open(pages + "changes?run=night-7")
	w.click("Undo run…")
	w.see("2 files will change", "We start in May.")
	w.click("Undo the run")
	w.see("Undone in v")
	assert.Equal(t, content["plan.md"], w.read("plan.md"))

	w.click("Files")
	w.clickLabelled("Select plan.md")
	w.clickLabelled("Select lease.pdf")
	assert.Equal(t, map[string]string{"plan.md": content["plan.md"], "lease.pdf": content["lease.pdf"]}, w.download(".selection a"))
	w.click("Move…")
	w.clickLabelled("files/busy")
	w.click("Move here")
	w.gone("lease.pdf")
	w.fill("Search", "march\r")
	w.see("busy/lease.pdf")
	w.click("Sign out")
	w.see("paste a token")
}
