package sdks

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// largeFile returns bytes that go to LFS, and that no other scenario has stored.
func (s *scene) largeFile() []byte {
	var seed [32]byte
	copy(seed[:], s.project)
	content := make([]byte, 5<<20+17)
	_, _ = rand.NewChaCha8(seed).Read(content)
	return content
}

func (s *scene) localFile(content []byte) string {
	file := filepath.Join(s.TempDir(), "local")
	require.NoError(s, os.WriteFile(file, content, 0o600))
	return file
}

// downloads checks that the SDK streams some content and its version to a local file.
func (s *scene) downloads(path string, want []byte, version int64) {
	s.Helper()
	file := filepath.Join(s.TempDir(), "download")
	assert.Equal(s, version, s.must("download", args{"path": path, "file": file}).Version)
	got, err := os.ReadFile(file)
	require.NoError(s, err)
	assert.True(s, bytes.Equal(want, got), "the download of %s differs", path)
}

func contentScenarios() []scenario {
	return []scenario{
		{"every byte value survives", everyByteSurvives},
		{"text keeps its byte order mark and line ends", func(s *scene) {
			for path, text := range map[string]string{
				"windows.csv": "\uFEFFname,city\r\nZoë,Köln\r\n", "mixed.txt": "a\rb\nc\r\n\u2028\uFEFF😀 e\u0301", "empty.txt": "",
			} {
				s.put(path, text)
				read := s.must("read_text", args{"path": path})
				assert.Equal(s, text, read.Text)
				s.must("write", args{"path": "copy/" + path, "text": read.Text})
				assert.Equal(s, text, s.stored("copy/"+path))
				s.must("write", args{"path": path, "text": read.Text + "more\r\n", "base": read.Version})
				assert.Equal(s, text+"more\r\n", s.stored(path))
			}
		}},
		{"odd paths name the right files", func(s *scene) {
			paths := []string{"a b.md", "a+b.md", "a%20b.md", "100%.md", "c#.md", "x&path=y;z.md", "o'k, [1].md", "Köln/日本語 😀.md"}
			for _, path := range paths {
				s.must("write", args{"path": path, "text": path})
				s.must("upload", args{"path": "up/" + path, "file": s.localFile([]byte(path))})
			}
			for _, path := range paths {
				assert.Equal(s, path, s.stored(path))
				assert.Equal(s, path, s.stored("up/"+path))
				assert.Equal(s, path, s.must("read_text", args{"path": path}).Text)
			}
			assert.Equal(s, s.paths(), each(s.must("list", args{"page_size": 3}), pathOf))
		}},
		{"a large file is streamed both ways, with its version", func(s *scene) {
			content := s.largeFile()
			s.proxy.on(isWrite, 1, loseReply)
			assert.EqualValues(s, 1, s.must("upload", args{"path": "large #1 ü.bin", "file": s.localFile(content)}).Version)
			assert.True(s, string(content) == s.stored("large #1 ü.bin"), "the upload differs")
			s.downloads("large #1 ü.bin", content, s.put("other.md", "Text.\n"))
			assert.NotEmpty(s, s.proxy.requests(isDownload))
		}},
		{"a large file that is replaced during its download keeps its version", func(s *scene) {
			content := s.largeFile()
			version := s.put("large.bin", string(content))
			s.proxy.on(isDownload, 1, first(func() { s.put("large.bin", "Replaced.\x00") }))
			s.downloads("large.bin", content, version)
		}},
		{"a download that is cut is completed", func(s *scene) {
			content := s.largeFile()
			version := s.put("large.bin", string(content))
			s.proxy.on(isDownload, 2, cutAfter(1<<20))
			s.proxy.on(isDownload, 1, answer(http.StatusForbidden, nil))
			s.proxy.on(isDownload, 1, func(r *http.Request, next relay) (*http.Response, error) {
				r.Header.Del("Range") // Some proxies ignore it.
				return next(r)
			})
			s.downloads("large.bin", content, version)
		}},
		{"a store that says to slow down is waited for", func(s *scene) {
			content := s.largeFile()
			// That is more often than an SDK lets a store refuse a link.
			s.proxy.on(isUpload, 4, answer(http.StatusServiceUnavailable, nil))
			s.proxy.on(isDownload, 4, answer(http.StatusServiceUnavailable, nil))
			s.downloads("large.bin", content, s.must("upload", args{"path": "large.bin", "file": s.localFile(content)}).Version)
		}},
		{"a damaged download is refused", damagedDownloadIsRefused},
		{"a damaged upload is refused", func(s *scene) {
			s.patienceMS = briefPatienceMS
			s.proxy.on(isUpload, always, damageRequest)
			_, failed := s.call("upload", args{"path": "large.bin", "file": s.localFile(s.largeFile())})
			assert.NotNil(s, failed)
			assert.Zero(s, s.head())
		}},
		{"a signed link that fails is not quoted", func(s *scene) {
			s.put("large.bin", string(s.largeFile()))
			s.patienceMS = briefPatienceMS
			for _, fault := range []fault{answer(http.StatusForbidden, nil), loseReply} {
				s.proxy.heal()
				s.proxy.on(isDownload, always, fault)
				s.fails("unreachable", "read", args{"path": "large.bin"})
			}
		}},
		{"waiting for parsing ends with each document's status", func(s *scene) {
			s.put("docs/broken.pdf", "%PDF-1.7\n\x00 This is no PDF.")
			s.put("docs/q3.rtf", `{\rtf1\ansi Net revenue rose to 4,287.\par}`)
			// The server may finish before the SDK first asks.
			s.proxy.on(route(http.MethodGet, "manifest"), 2, rewrite(func(body []byte) []byte {
				return regexp.MustCompile(`"status":"\w+"`).ReplaceAll(body, []byte(`"status":"pending"`))
			}))
			statuses := each(s.must("wait_parsed", args{"path": "docs"}), func(i item) string { return i.Path + " " + i.Status })
			assert.Equal(s, []string{"docs/broken.pdf failed", "docs/q3.rtf ready"}, statuses)
			assert.Contains(s, s.must("parsed_text", args{"path": "docs/q3.rtf"}).Text, "Net revenue rose to 4,287.")
			s.fails("problem", "parsed_text", args{"path": "docs/broken.pdf"})
		}},
		{"a workbook's cells are set and read", func(s *scene) {
			empty, err := excelize.NewFile().WriteToBuffer()
			require.NoError(s, err)
			s.put("model.xlsx", empty.String())
			cells := []args{{"cell": "A1", "value": "=text"}, {"cell": "B1", "value": 0}, {"cell": "C1", "value": 2.5}}
			s.must("submit", args{"changes": []args{{"op": "set_cells", "path": "model.xlsx", "cells": cells}}})
			book, err := excelize.OpenReader(bytes.NewReader([]byte(s.stored("model.xlsx"))))
			require.NoError(s, err)
			rows, err := book.GetRows("Sheet1")
			require.NoError(s, err)
			assert.Equal(s, [][]string{{"=text", "0", "2.5"}}, rows)
			read := each(s.must("cells", args{"path": "model.xlsx"}), func(i item) string { return i.Cell + " " + i.Value })
			assert.Equal(s, []string{"A1 =text", "B1 0", "C1 2.5"}, read)
		}},
	}
}

func everyByteSurvives(s *scene) {
	content := make([]byte, 256*100)
	for i := range content {
		content[i] = byte(i)
	}
	s.must("write", args{"path": "written.bin", "base64": content})
	s.must("upload", args{"path": "uploaded.bin", "file": s.localFile(content)})
	// This is Latin-1, which is stored as text although it is not UTF-8.
	s.must("write", args{"path": "old.txt", "base64": []byte("caf\xe9\n")})
	head := s.must("upload", args{"path": "empty.bin", "file": s.localFile(nil)}).Version
	for path, want := range map[string][]byte{"written.bin": content, "uploaded.bin": content, "old.txt": []byte("caf\xe9\n"), "empty.bin": {}} {
		assert.Equal(s, string(want), s.stored(path))
		read := s.must("read", args{"path": path})
		assert.Equal(s, string(want), string(read.Base64))
		assert.Equal(s, head, read.Version)
		s.downloads(path, want, head)
	}
}

func damagedDownloadIsRefused(s *scene) {
	content := s.largeFile()
	s.put("large.bin", string(content))
	s.patienceMS = briefPatienceMS
	for _, damage := range []func([]byte) []byte{flipLastByte, func(body []byte) []byte { return body[:len(body)-1] }} {
		s.proxy.heal()
		s.proxy.on(isDownload, always, rewrite(damage))
		s.fails("mismatch", "read", args{"path": "large.bin"})
		file := filepath.Join(s.TempDir(), "download")
		s.fails("mismatch", "download", args{"path": "large.bin", "file": file})
		left, _ := os.ReadFile(file) // It is best if there is no file at all.
		assert.Less(s, len(left), len(content), "the damaged file looks complete")
	}
}
