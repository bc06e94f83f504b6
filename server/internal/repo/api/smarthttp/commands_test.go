package smarthttp

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func packet(text string) string { return fmt.Sprintf("%04x%s", len(text)+4, text) }

func shallowPush() string {
	old, updated := strings.Repeat("a", 40), strings.Repeat("b", 40)
	return packet("shallow "+old+"\n") + packet("shallow "+updated) + packet(old+" "+updated+" refs/heads/main\x00 report-status push-options") +
		"0000" + packet(allowMassDelete) + "0000PACK"
}

func TestCommandsEndWhereThePackBegins(t *testing.T) {
	body := strings.NewReader(shallowPush())
	request, err := readPushRequest(body)
	require.NoError(t, err)
	require.Len(t, request.commands, 1)
	require.Equal(t, "refs/heads/main", request.commands[0].ref)
	require.Equal(t, []string{allowMassDelete}, request.options)
	rest, err := io.ReadAll(body)
	require.NoError(t, err)
	require.Equal(t, "PACK", string(rest))
}

func TestEndlessCommandsAreRefused(t *testing.T) {
	_, err := readPushRequest(strings.NewReader(strings.Repeat(packet("shallow x"), maxCommandBytes) + "0000"))
	require.ErrorContains(t, err, "do not end")
}

func FuzzPushCommands(f *testing.F) {
	f.Add([]byte(shallowPush()))
	f.Add([]byte("0000"))
	f.Add([]byte("0004fff1"))
	f.Fuzz(func(t *testing.T, body []byte) {
		request, err := readPushRequest(bytes.NewReader(body))
		for _, command := range request.commands {
			// A ref is repeated in the report, where it must stay one word.
			require.True(t, err != nil || len(strings.Fields(command.ref)) == 1)
		}
	})
}
