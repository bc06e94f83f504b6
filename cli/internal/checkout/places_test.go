package checkout_test

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/gen/models"
)

// putAs has an agent write a file at the head.
func (p *project) putAs(agent, path, text string) {
	s := p.checkout()
	s.token = p.server.Admin().CreateAgentToken(p.name, models.CreateAgentTokenRequest{Agent: agent}).Token
	s.write(files{path: text})
	require.Len(p.t, s.submit().Landings, 1)
}

// quarter is one paragraph of three sentences, and some more text.
func quarter(sales, costs, staff int) string {
	return fmt.Sprintf("# Q3\n\nSales rose %d%%. Costs were %d million in all. We now have %d people on the staff.\n\n", sales, costs, staff) + recipe
}

// contested returns a checkout in which the sales are in conflict, and each side has changed another sentence too.
func contested(t *testing.T, server *server) *sandbox {
	s := server.project(t, files{"a.md": quarter(4, 10, 30)}).checkout()
	s.putAs("sales", "a.md", quarter(5, 10, 30))
	s.putAs("costs", "a.md", quarter(5, 11, 30))
	s.write(files{"a.md": quarter(7, 10, 31)})
	return s
}

func authorsOf(conflict checkout.Conflict) (agents []string) {
	for _, place := range conflict.Places {
		agents = append(agents, checkout.Credit(place.By))
	}
	return agents
}

func TestAConflictNamesItsPlaces(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("and who wrote that sentence, not who last changed the line", func(t *testing.T) {
		s := contested(t, server)
		conflict := s.submit().Conflicts[0]
		require.Len(t, conflict.Places, 1)
		assert.Equal(t, checkout.Place{Line: 3, Within: "Q3", Base: "Sales rose 4%.", Mine: "Sales rose 7%.", Theirs: "Sales rose 5%.", By: conflict.By}, conflict.Places[0])
		assert.Equal(t, "sales", conflict.By.Agent)
		assert.Equal(t, quarter(4, 10, 30), s.read(conflict.Base.File))
		assert.Contains(t, s.read("a.md"), ">>>>>>> sales for admin, version 2\n")
	})

	t.Run("equal cells by different writers, and a deletion, through a move", func(t *testing.T) {
		s := server.project(t, files{"a.csv": "id,item,n\n1,tar,5\n2,rope,5\n3,oars,8\n4,nails,9\n"}).checkout()
		s.putAs("one", "a.csv", "id,item,n\n1,tar,6\n2,rope,5\n3,oars,8\n4,nails,9\n")
		s.putAs("two", "a.csv", "id,item,n\n1,tar,6\n2,rope,6\n3,oars,8\n4,nails,9\n")
		s.putAs("three", "a.csv", "id,item,n\n1,tar,6\n2,rope,6\n4,nails,9\n")
		s.change(move("a.csv", "b.csv"))
		s.write(files{"a.csv": "id,item,n\n1,tar,7\n2,rope,7\n3,oars,1\n4,nails,9\n"})
		report := s.sync()
		require.Equal(t, []string{"both_edited b.csv"}, reasons(report))
		assert.Equal(t, []string{"one for admin, version 2", "two for admin, version 3", "three for admin, version 4"}, authorsOf(report.Conflicts[0]))
	})

	t.Run("and nobody if history cannot be read", func(t *testing.T) {
		s := contested(t, server)
		s.network = func(request *http.Request) (*http.Response, error) {
			if path.Base(request.URL.Path) == "history" {
				return nil, syscall.ECONNREFUSED
			}
			return http.DefaultTransport.RoundTrip(request)
		}
		assert.Equal(t, []string{"theirs"}, authorsOf(s.sync().Conflicts[0]))
		assert.Contains(t, s.read("a.md"), ">>>>>>> theirs\n")
	})
}

func TestChoosingASide(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for choice, want := range map[checkout.Choice]string{
		checkout.Mine: quarter(7, 11, 31), checkout.Theirs: quarter(5, 11, 31), checkout.WholeMine: quarter(7, 10, 31), checkout.WholeTheirs: quarter(5, 11, 30),
	} {
		t.Run(fmt.Sprint("choice ", choice), func(t *testing.T) {
			for n, died := 0, true; died; n++ {
				s := contested(t, server)
				s.sync()
				s.append("a.md", "half resolved\n")
				halfResolved := s.read("a.md")
				died = s.killedAt(atNth(n), func() { s.resolve(choice, "a.md") })
				s.resolve(choice)
				require.Empty(t, s.submit().Conflicts, "stage %d", n)
				assert.Equal(t, files{"a.md": want}, s.head(), "stage %d", n)
				backups := fmt.Sprint(s.disk(".bothy", "backups"))
				assert.Contains(t, backups, halfResolved, "stage %d", n)
				if choice == checkout.Theirs || choice == checkout.WholeTheirs {
					assert.Contains(t, backups, quarter(7, 10, 31), "stage %d", n)
				}
			}
		})
	}

	for choice, want := range map[checkout.Choice]string{checkout.Mine: quarter(7, 11, 31), checkout.Theirs: quarter(5, 11, 31)} {
		t.Run(fmt.Sprint("in a file that I moved, choice ", choice), func(t *testing.T) {
			s := contested(t, server)
			s.move("a.md", "b.md")
			assert.Equal(t, []string{"sales for admin, version 2"}, authorsOf(s.sync().Conflicts[0]))
			s.resolve(choice, "a.md")
			require.Empty(t, s.submit().Conflicts)
			assert.Equal(t, files{"b.md": want}, s.head())
		})
	}

	t.Run("a change that waited is merged afterwards", func(t *testing.T) {
		s := contested(t, server)
		s.sync()
		s.put(files{"a.md": quarter(5, 12, 30)})
		s.sync()
		s.remove("a.md")
		s.resolve(checkout.Mine)
		assert.Equal(t, quarter(7, 12, 31), s.read("a.md"))
	})

	t.Run("a save from before the conflict is stale", func(t *testing.T) {
		s := contested(t, server)
		s.sync()
		s.resolve(checkout.Mine)
		s.write(files{"a.md": quarter(7, 10, 31) + "\nMore.\n"})
		assert.Equal(t, []string{"stale_save a.md"}, reasons(s.submit()))
	})

	t.Run("theirs, for a stale save, keeps my edit too", func(t *testing.T) {
		s := server.project(t, files{"a.md": essay}).checkout()
		s.put(files{"a.md": essay + "\nTheirs.\n"})
		s.sync()
		s.write(files{"a.md": "Mine.\n\n" + essay})
		require.Len(t, s.submit().Conflicts, 1)
		s.resolve(checkout.Theirs)
		require.Empty(t, s.submit().Conflicts)
		assert.Equal(t, files{"a.md": "Mine.\n\n" + essay + "\nTheirs.\n"}, s.head())
	})

	t.Run("a file that is open for writing stays in conflict", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux says which files are")
		}
		s := contested(t, server)
		s.sync()
		open, err := os.OpenFile(s.abs("a.md"), os.O_WRONLY, 0)
		require.NoError(t, err)
		defer open.Close()
		_, err = s.try(func(c *checkout.Checkout) error { return c.Resolve(t.Context(), nil, checkout.Mine, false) })
		assert.ErrorContains(t, err, "is being written")
		assert.Equal(t, []string{"both_edited a.md"}, s.status())
		assert.Contains(t, s.read("a.md"), "<<<<<<<")
	})
}
