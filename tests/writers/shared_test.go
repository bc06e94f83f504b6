package writers_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	tableHeader = "id,writer,amount\r\n"
	sharers     = 4
)

func sentenceOf(writer, round int) string {
	return fmt.Sprintf("The %s region sold %d units.", []string{"north", "south", "east", "west"}[writer], round)
}

// paragraphAt has each writer's sentence as it was after some number of rounds.
func paragraphAt(rounds ...int) string {
	var sentences []string
	for writer, round := range rounds {
		sentences = append(sentences, sentenceOf(writer, round))
	}
	return "# Sales\n\n" + strings.Join(sentences, " ") + "\n"
}

// TestFourWritersShareATableAndAParagraph plays one history with the server's merge and with the CLI's.
// Every submit but the first has a stale base.
func TestFourWritersShareATableAndAParagraph(t *testing.T) {
	const rounds = 15
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	for _, mode := range []string{"replay", "reject"} {
		admin.CreateProject(mode)
		file := "/repos/" + mode + "/files/file?path="
		admin.Do(http.MethodPut, file+"sales.csv", tableHeader).Want(http.StatusOK)
		admin.Do(http.MethodPut, file+"report.md", paragraphAt(0, 0, 0, 0)).Want(http.StatusOK)
		read := func(path string) string {
			return string(admin.Do(http.MethodGet, file+path, nil).Want(http.StatusOK).Body)
		}
		var sandboxes []*harness.Sandbox
		for writer := range sharers {
			token := admin.CreateAgentToken(mode, models.CreateAgentTokenRequest{Agent: "clerk", Run: fmt.Sprint("run-", writer)}).Token
			sandboxes = append(sandboxes, harness.NewSandbox(t, server.As(token)))
			sandboxes[writer].Run("bothy", "checkout", mode, ".")
		}
		var rows []string
		for round := 1; round <= rounds; round++ {
			for writer, sandbox := range sandboxes {
				rows = append(rows, fmt.Sprintf("%d,w%d,10\r\n", 100*writer+round, writer))
				sandbox.Write("sales.csv", sandbox.Read("sales.csv")+rows[len(rows)-1])
				sandbox.Write("report.md", strings.Replace(sandbox.Read("report.md"), sentenceOf(writer, round-1), sentenceOf(writer, round), 1))
				sandbox.Run("bothy", "submit", "--on-stale", mode, "-m", "Count")
			}
		}
		require.Equal(t, tableHeader+strings.Join(rows, ""), read("sales.csv"), mode)
		require.Equal(t, paragraphAt(rounds, rounds, rounds, rounds), read("report.md"), mode)

		for writer := range sharers {
			undone := harness.Decode[models.WriteResult](admin.Do(http.MethodPost, "/repos/"+mode+"/files/undo", models.UndoRequest{Run: fmt.Sprint("run-", writer)}).Want(http.StatusOK))

			others := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return strings.Contains(row, fmt.Sprint("w", writer)) })
			require.Equal(t, tableHeader+strings.Join(others, ""), read("sales.csv"), mode)
			reached := []int{rounds, rounds, rounds, rounds}
			reached[writer] = 0
			require.Equal(t, paragraphAt(reached...), read("report.md"), mode)
			admin.Do(http.MethodPost, "/repos/"+mode+"/files/revert", models.RevertRequest{Version: undone.Version}).Want(http.StatusOK)
		}
	}
}
