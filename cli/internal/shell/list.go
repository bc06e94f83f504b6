package shell

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"bothy.example/bothy/internal/phrase"
)

const (
	// ListLimit is how many lines of a list are shown without --all.
	ListLimit = 20
	// mostCounted is how many further items are fetched just to count them.
	mostCounted = 1000
)

// List prints the first lines of a list, or all of them, and then how many more there are.
// The command has an --all flag.
func List[T any](s *Shell, items []T, all bool, line func(T) string) {
	for i, item := range items {
		if i == ListLimit && !all {
			s.Printf("%s\n", More(len(items)-i, false))
			return
		}
		s.Printf("%s\n", line(item))
	}
}

// Sample is like List, but indents its lines and refers to --json for the rest. It is
// for commands that have no --all, or use it for something else.
func Sample[T any](s *Shell, items []T, line func(T) string) {
	s.Printf("%s", sample(items, line))
}

func sample[T any](items []T, line func(T) string) string {
	var text strings.Builder
	for i, item := range items {
		if i == ListLimit {
			fmt.Fprintf(&text, "  %d more (--json shows them)\n", len(items)-i)
			break
		}
		fmt.Fprintf(&text, "  %s\n", line(item))
	}
	return text.String()
}

// More is the last line of a list that was cut.
func More(n int, atLeast bool) string {
	if atLeast {
		return fmt.Sprintf("at least %d more (--all shows them)", n)
	}
	return fmt.Sprintf("%d more (--all shows them)", n)
}

// Limit is what the flags --limit and --all ask of a list from the server.
type Limit struct {
	shell      *Shell
	most       int
	all, given bool
}

// LimitFlags adds --limit and --all to a command.
func (s *Shell) LimitFlags(command *cobra.Command, byDefault int) *Limit {
	limit := &Limit{shell: s, most: byDefault}
	command.Flags().VarP(limit, "limit", "n", "show at most `N`")
	command.Flags().BoolVar(&limit.all, "all", false, "show everything, as --json does")
	return limit
}

// Most returns how many items to show. A program gets them all unless it says otherwise.
func (l *Limit) Most() int {
	if l.all || l.shell.JSON && !l.given {
		return math.MaxInt
	}
	return l.most
}

// Set reads the value of --limit.
func (l *Limit) Set(value string) (err error) {
	l.most, err = strconv.Atoi(value)
	if err != nil || l.most < 1 {
		return errors.New("give a number from 1 up, or --all")
	}
	l.given = true
	return nil
}

func (l *Limit) String() string { return strconv.Itoa(l.most) }

// Type names the value of --limit in help.
func (l *Limit) Type() string { return "int" }

// Listing is a list as --json prints it.
type Listing[T any] struct {
	Items []T `json:"items"`
	// More is how many were left out, or a lower bound if AtLeast is set.
	More    int  `json:"more"`
	AtLeast bool `json:"more_at_least,omitempty"`
}

// Take keeps the first items of a list and counts the rest.
func Take[T any](list iter.Seq2[T, error], most int) (Listing[T], error) {
	listing := Listing[T]{Items: []T{}}
	for item, err := range list {
		switch {
		case err != nil:
			return listing, err
		case len(listing.Items) < most:
			listing.Items = append(listing.Items, item)
		case listing.More == mostCounted:
			listing.AtLeast = true
			return listing, nil
		default:
			listing.More++
		}
	}
	return listing, nil
}

// PrintMore ends the list's text, if it was cut.
func (l Listing[T]) PrintMore(s *Shell) {
	if l.More > 0 {
		s.Printf("%s\n", More(l.More, l.AtLeast))
	}
}

// Table prints a list from the server in columns, or as JSON. For an empty list it prints none.
func Table[T any](s *Shell, list iter.Seq2[T, error], limit *Limit, none string, row func(T) []string) error {
	listing, err := Take(list, limit.Most())
	if err != nil {
		return err
	}
	return s.Result(listing, func() {
		if len(listing.Items) == 0 {
			s.Notef("%s\n", none)
		}
		var rows [][]string
		for _, item := range listing.Items {
			rows = append(rows, row(item))
		}
		s.Columns(rows)
		listing.PrintMore(s)
	})
}

// Columns prints rows with their cells aligned.
func (s *Shell) Columns(rows [][]string) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, strings.ReplaceAll(phrase.Line(cell), "\t", " "), "\t")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // A strings.Builder cannot fail.
	for line := range strings.Lines(aligned.String()) {
		s.Printf("%s\n", strings.TrimRight(line, " \n"))
	}
}
