package bothy_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func TestAListFetchesPagesAsTheLoopNeedsThem(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		answer(w, map[string]models.TreePage{
			"":       {Items: []models.TreeItem{{Path: "a"}, {Path: "b"}}, Next: "empty"},
			"empty":  {Next: "ending"},
			"ending": {Items: []models.TreeItem{{Path: "c"}}},
		}[r.URL.Query().Get("cursor")])
	})
	list := server.repo(t).Tree(t.Context(), models.ListTreeParams{})
	for _, err := range list {
		require.NoError(t, err)
		break
	}
	assert.Equal(t, 1, server.count())
	for range 2 {
		all, err := bothy.Collect(list)
		require.NoError(t, err)
		assert.Equal(t, []models.TreeItem{{Path: "a"}, {Path: "b"}, {Path: "c"}}, all)
	}
}

func event(version int) string { return fmt.Sprintf("id: %d\ndata: {\"version\":%[1]d}\n\n", version) }

func versionsOf(events []models.HistoryItem) (versions []int64) {
	for _, event := range events {
		versions = append(versions, event.Version)
	}
	return versions
}

func TestEventsResumeWhereverAConnectionBreaks(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		last, _ := strconv.Atoi(r.Header.Get("Last-Event-ID"))
		switch {
		case last == 25:
			refuse(w, http.StatusUnauthorized, "unauthorized")
		case earlier%7 == 3:
			refuse(w, http.StatusServiceUnavailable, "unavailable")
		default:
			// A repeat, a whole event, and a different part of the next each time.
			next := event(last + 2)
			fmt.Fprint(w, ": hello\n\n", event(last), event(last+1), next[:len(next)-1-earlier%len(next)])
			if earlier%2 == 0 {
				hangUp(w, true)
			}
		}
	})
	events, err := bothy.Collect(server.repo(t).Events(t.Context(), 4))
	assert.True(t, bothy.HasCode(err, bothy.CodeUnauthorized), "%v", err)
	var want []int64
	for version := int64(5); version <= 25; version++ {
		want = append(want, version)
	}
	assert.Equal(t, want, versionsOf(events))
}

func TestAGapInEventsIsAnError(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { fmt.Fprint(w, event(0), event(2)) })
	events, err := bothy.Collect(server.repo(t).Events(t.Context(), -1))
	assert.Equal(t, []int64{0}, versionsOf(events))
	assert.ErrorContains(t, err, "skip from version 0 to 2")
}
