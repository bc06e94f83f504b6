package checkout_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
)

const (
	essay  = "# Harbour\n\nThe tide comes in twice a day.\n\nBoats wait outside until the bar is covered.\n\nNobody lands after dark in winter.\n"
	recipe = "# Bread\n\nMix flour with water and some salt.\n\nLeave the dough overnight somewhere cool.\n\nBake it for forty minutes.\n"
)

func TestRenamesThatCannotBeFollowed(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for way, meet := range map[string]func(*sandbox) checkout.Report{"sync": (*sandbox).sync, "submit": func(s *sandbox) checkout.Report { return s.submit() }} {
		t.Run("they rename identical files/"+way, func(t *testing.T) {
			s := server.project(t, files{"a.md": essay, "b.md": essay}).checkout()
			s.change(deletion("a.md"), deletion("b.md"), put("z.md", essay), put("y.md", essay))
			s.append("a.md", "\nMine.\n")
			assert.Equal(t, []string{"edit_delete a.md"}, reasons(meet(s)))
			assert.Equal(t, files{"y.md": essay, "z.md": essay}, s.head())
		})

		t.Run("I keep one of two identical files under a new name/"+way, func(t *testing.T) {
			s := server.project(t, files{"a.md": essay, "b.md": essay}).checkout()
			s.put(files{"a.md": essay + "\nTheirs.\n"})
			s.remove("a.md")
			s.move("b.md", "z.md")
			assert.Equal(t, []string{"edit_delete a.md"}, reasons(meet(s)))
			assert.Equal(t, essay, s.read("z.md"))
		})

		t.Run("they swap two files/"+way, func(t *testing.T) {
			s := server.project(t, files{"a.md": essay + "\nEnd.\n", "b.md": recipe + "\nEnd.\n"}).checkout()
			s.put(files{"a.md": recipe + "\nEnd.\n", "b.md": essay + "\nEnd.\n"})
			s.append("a.md", "\nMine.\n")
			report := meet(s)
			require.Equal(t, []string{"displaced a.md"}, reasons(report))
			assert.Equal(t, "b.md", report.Conflicts[0].MovedTo)
			_, err := s.try(func(c *checkout.Checkout) error { return c.Resolve(t.Context(), nil, checkout.Mine, false) })
			assert.ErrorContains(t, err, "would drop what is in theirs")
		})

		t.Run("I swap two files/"+way, func(t *testing.T) {
			s := server.project(t, files{"a.md": essay + "\nEnd.\n", "b.md": recipe + "\nEnd.\n"}).checkout()
			s.put(files{"a.md": essay + "\nEnd.\n\nTheirs.\n"})
			s.write(files{"a.md": recipe + "\nEnd.\n", "b.md": essay + "\nEnd.\n"})
			assert.Equal(t, []string{"displaced a.md"}, reasons(meet(s)))
		})

		t.Run("my rename changes the line that they changed/"+way, func(t *testing.T) {
			s := server.project(t, files{"a.md": essay}).checkout()
			theirs, mine := strings.Replace(essay, "dark", "six", 1), strings.Replace(essay, "dark", "five", 1)
			s.put(files{"a.md": theirs})
			s.remove("a.md")
			s.write(files{"b.md": mine})
			report := meet(s)
			require.Equal(t, []string{"both_edited a.md"}, reasons(report))
			assert.Equal(t, "b.md", report.Conflicts[0].MovedTo)
			s.submitWith(checkout.SubmitOptions{Paths: []string{"a.md"}, OnConflict: checkout.Copy})
			assert.Equal(t, files{"a.md": theirs, "b.md": mine}, s.head())
		})
	}

	t.Run("a swap is remembered for a file that is held", func(t *testing.T) {
		s := server.project(t, files{"a.md": essay + "\nEnd.\n", "b.md": recipe + "\nEnd.\n"}).checkout()
		s.put(files{"a.md": recipe + "\nEnd.\n", "b.md": essay + "\nEnd.\n"})
		s.append("a.md", "\nMine.\n")
		s.write(files{"other.md": "other\n"})
		assert.Equal(t, []string{"a.md"}, s.submit("other.md").Held)
		assert.Equal(t, []string{"displaced a.md"}, reasons(s.submit()))
	})
}

func TestTheirEditFollowsMyRenameOnceWhereverASyncIsKilled(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for n, died := 0, true; died; n++ {
		s := server.project(t, files{"a.log": essay}).checkout()
		s.put(files{"a.log": essay + "theirs\n"})
		s.move("a.log", "b.log")
		s.append("b.log", "mine\n")
		died = s.killedAt(atNth(n), func() { s.sync() })
		require.Empty(t, s.submit().Conflicts, "stage %d", n)
		require.Equal(t, files{"b.log": essay + "theirs\nmine\n"}, s.head(), "stage %d", n)
	}
}
