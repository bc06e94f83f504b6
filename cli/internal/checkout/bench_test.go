package checkout_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkCommands is for profiling the checkout's share of each command, in process.
func BenchmarkCommands(b *testing.B) {
	server := newServer(b)
	server.URL = server.Direct()
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint("files=", size), func(b *testing.B) {
			p, workspace := server.project(b, nil), files{}
			for i := range size {
				workspace[fmt.Sprintf("team-%d/topic-%d/note-%d.md", i/1000, i/50, i)] = strings.Repeat(fmt.Sprintf("A line of note %d.\n", i), 40)
			}
			s := p.checkout()
			s.write(workspace)
			s.submit()
			for _, command := range []struct {
				name string
				run  func()
			}{
				{"checkout", func() { p.folder().create() }},
				{"status", func() { s.status() }},
				{"sync", func() { s.sync() }},
				{"submit", func() { s.append("team-0/topic-0/note-0.md", "More.\n"); s.submit() }},
			} {
				b.Run(command.name, func(b *testing.B) {
					for b.Loop() {
						command.run()
					}
				})
			}
		})
	}
}
