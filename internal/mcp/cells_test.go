package mcp_test

import (
	"regexp"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func testCells(a agent) {
	t := a.t
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Growth", 0.051}))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	a.personSubmits(bothy.Put("m.xlsx", saved.Bytes()))
	assert.Contains(t, a.ok("read", args{"path": "m.xlsx", "cells": true}), "Sheet1!B1: 0.051\n")

	a.personSubmits(bothy.SetCells("m.xlsx", models.CellEdit{Cell: "B1", Value: 0.06}))
	set := args{"path": "m.xlsx", "cells": []args{{"cell": "B1", "value": "5.4%"}, {"cell": "C1", "value": "=B1*2"}}}
	if a.door.overHTTP {
		assert.Contains(t, a.refused("set_cells", set), "base")
		set["base"] = 1
	}
	id := regexp.MustCompile(`Sheet1!B1 \(id (\w+)\)`).FindStringSubmatch(a.refused("set_cells", set))
	require.Len(t, id, 2, "the agent's last read is the base")
	set["choices"] = args{id[1]: "theirs"}
	a.ok("set_cells", set)
	set["base"], set["choices"], set["cells"] = 1, []args{{"id": id[1], "side": "mine"}}, []args{{"cell": "B1", "value": 0.054}}
	a.ok("set_cells", set)
	assert.Contains(t, a.ok("read", args{"path": "m.xlsx", "range": "B1:C1"}), "Sheet1!B1: 0.054\nSheet1!C1: =B1*2\n")
}
