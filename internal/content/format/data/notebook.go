package data

import (
	"errors"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// Notebook reads a Jupyter notebook. It is the file's JSON tree, in which the cells, their
// sources and whatever running them writes have kinds of their own.
func Notebook(text string) (*content.Unit, error) {
	root, err := JSON(text)
	if err != nil {
		return nil, err
	}
	notebook := root.Children[0]
	cells := notebook.Child("cells")
	if cells == nil || cells.Kind != content.Array {
		return nil, errors.New(`a notebook needs a list of "cells", as in version 4 of the format`)
	}
	ids := map[string]bool{}
	for _, cell := range cells.Children {
		if err := markCell(cell); err != nil {
			return nil, err
		}
		if cell.Unique && ids[cell.Key] {
			return nil, errors.New("two cells of the notebook have the same id")
		}
		ids[cell.Key] = true
	}
	metadata := notebook.Child("metadata")
	markOutputs(metadata, "language_info", "widgets")
	markOutputs(metadata.Child("kernelspec"), "display_name")
	reseal(root)
	return root, nil
}

func markCell(cell *content.Unit) error {
	if cell.Kind != content.Map {
		return errors.New("each cell of a notebook must be an object")
	}
	cell.Kind = content.NotebookCell
	if cell.Child("id") == nil {
		cell.Key = ""
	}
	cell.Unique = cell.Key != ""
	markOutputs(cell, "outputs", "execution_count")
	// Jupyter, its timing extension, Colab and Papermill each record a run under a name of their own.
	markOutputs(cell.Child("metadata"), "execution", "ExecuteTime", "executionInfo", "outputId", "papermill")
	source := cell.Child("source")
	if source == nil || source.Kind == content.Scalar {
		return nil
	}
	notString := func(line *content.Unit) bool { return !strings.HasPrefix(line.Text, `"`) }
	if source.Kind == content.Map || slices.ContainsFunc(source.Children, notString) {
		return errors.New("a cell's source must be a string or a list of strings")
	}
	source.Kind = content.Code
	for _, line := range source.Children {
		line.Kind, line.Value = content.Line, strings.TrimPrefix(line.Value, `"`)
	}
	return nil
}

// markOutputs turns some members of a map into Output leaves. The map may be nil.
func markOutputs(parent *content.Unit, keys ...string) {
	if parent == nil || parent.Kind == content.Array {
		return
	}
	for _, member := range parent.Children {
		if slices.Contains(keys, member.Key) {
			*member = content.Unit{Kind: content.Output, Key: member.Key, Unique: true, Text: member.Text}
		}
	}
}

// reseal brings the sums of a changed tree up to date.
func reseal(unit *content.Unit) {
	for _, child := range unit.Children {
		reseal(child)
	}
	*unit = *content.Sealed(*unit)
}
