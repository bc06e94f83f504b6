package search

import (
	"bytes"
	"context"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/server/internal/problem"
)

const (
	maxQueryRunes = 1000
	// maxProgram bounds the work that an expression does for each byte of text.
	maxProgram = 4000
	// A phrase may be longer, since it has few ways to match.
	maxPhraseProgram = 20 * maxQueryRunes
	// maxUncheckedSteps is how many matching steps may run without a check of whether the request was cancelled.
	maxUncheckedSteps = 1 << 26
	maxLiterals       = 20
	// maxIndent is how much space a phrase may skip at the end of a line.
	maxIndent = 100
)

// pattern matches within one line, unless it is a phrase.
type pattern struct {
	// expression is nil for a case-sensitive literal query. literals then holds only that query.
	expression *regexp.Regexp
	// steps is the most that the expression does for one byte.
	steps int
	// If there are literals, every matching line contains one of them. Looking for
	// them first is far faster than running the expression.
	literals [][]byte
	// folded is set if the literals must be looked for in case-folded text.
	folded bool
	// run is the prefilter that is used if the expression has no literal text.
	run byteRun
	// reach is how many bytes of the lines around a candidate a phrase may need.
	reach int
}

func compile(query Query) (*pattern, error) {
	text := norm.NFC.String(query.Text)
	switch {
	case text == "":
		return nil, problem.New(problem.InvalidRequest, "the query is empty").WithHint("Give the text to look for.")
	case utf8.RuneCountInString(text) > maxQueryRunes:
		return nil, problem.New(problem.InvalidRequest, "the query is longer than %d characters", maxQueryRunes).WithHint("Search for a part of it.")
	case !utf8.ValidString(text):
		return nil, problem.New(problem.InvalidRequest, "the query is not UTF-8").WithHint("Send it as UTF-8.")
	case query.Regex && strings.Contains(text, "\n"):
		return nil, problem.New(problem.InvalidRequest, "the expression has a line break, and it matches within one line").WithHint("Search for one of its lines.")
	case query.Regex:
		return compileExpression(text, query.IgnoreCase, maxProgram)
	}
	expression := phraseExpression(text)
	if expression == regexp.QuoteMeta(text) && !query.IgnoreCase {
		return &pattern{literals: [][]byte{[]byte(text)}}, nil
	}
	p, err := compileExpression(expression, query.IgnoreCase, maxPhraseProgram)
	if err == nil && strings.Contains(expression, `\n`) {
		p.reach = 2*len(text) + maxIndent
	}
	return p, err
}

func compileExpression(text string, ignoreCase bool, maxSteps int) (*pattern, error) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err == nil && ignoreCase {
		text = "(?i)" + text
		tree, err = syntax.Parse(text, syntax.Perl)
	}
	if err != nil {
		return nil, problem.New(problem.InvalidRequest, "%v", err).
			WithHint("Expressions are in RE2 syntax, which has no look-around or back-references. Turn regex off to find the text as it is.")
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxSteps {
		return nil, problem.New(problem.InvalidRequest, "the query is too large").WithHint("Search for a part of it, or use smaller repeat counts.")
	}
	p := &pattern{steps: len(program.Inst)}
	p.expression, err = regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	p.literals = p.requiredLiterals(tree)
	if p.literals == nil {
		p.run = runIn(tree)
		p.folded = false
	} else if p.folded {
		for i, literal := range p.literals {
			p.literals[i] = appendFolded(nil, literal)
		}
	}
	return p, nil
}

// requiredLiterals returns strings of which every match contains at least one, or nil if it finds no such set.
func (p *pattern) requiredLiterals(tree *syntax.Regexp) [][]byte {
	var literals [][]byte
	switch tree.Op {
	case syntax.OpLiteral:
		// The replacement character also matches bytes that are not UTF-8.
		if !slices.Contains(tree.Rune, utf8.RuneError) {
			p.folded = p.folded || tree.Flags&syntax.FoldCase != 0
			literals = [][]byte{[]byte(string(tree.Rune))}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if tree.Op != syntax.OpRepeat || tree.Min > 0 {
			literals = p.requiredLiterals(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if own := p.requiredLiterals(part); shortest(own) > shortest(literals) {
				literals = own
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			own := p.requiredLiterals(choice)
			literals = append(literals, own...)
			if own == nil || len(literals) > maxLiterals {
				return nil
			}
		}
	}
	return literals
}

func shortest(literals [][]byte) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b []byte) int { return len(a) - len(b) }))
}

// find returns where the first match in a line starts, or -1.
func (p *pattern) find(ctx context.Context, line []byte) int {
	if p.expression == nil {
		return bytes.Index(line, p.literals[0])
	}
	var match []int
	if len(line) > maxUncheckedSteps/p.steps {
		match = p.expression.FindReaderIndex(&cancellableText{ctx, bytes.NewReader(line)})
	} else {
		match = p.expression.FindIndex(line)
	}
	if match == nil {
		return -1
	}
	return match[0]
}

// cancellableText is text that ends early once its context is cancelled.
type cancellableText struct {
	ctx  context.Context
	text *bytes.Reader
}

func (a *cancellableText) ReadRune() (r rune, size int, err error) {
	if err := a.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return a.text.ReadRune()
}

// candidates yields the lines of text that may match, counted from 0.
func (p *pattern) candidates(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if p.folded {
			text = appendFolded(make([]byte, 0, len(text)), text)
		}
		next := slices.Repeat([]int{-1}, len(p.literals))
		for at, line := 0, 0; at < len(text); line++ {
			found := p.nextLiteral(text, at, next)
			if found == len(text) {
				return
			}
			line += bytes.Count(text[at:found], []byte("\n"))
			at = found
			if !yield(line) {
				return
			}
			at += len(firstLine(text[at:]))
		}
	}
}

// nextLiteral returns the offset of the first literal at or after from, or the length of text if
// there is none. It remembers in next where each literal was last found.
func (p *pattern) nextLiteral(text []byte, from int, next []int) int {
	if p.literals == nil {
		return p.run.next(text, from)
	}
	for i, literal := range p.literals {
		if next[i] < from {
			next[i] = len(text)
			if found := bytes.Index(text[from:], literal); found >= 0 {
				next[i] = from + found
			}
		}
	}
	return slices.Min(next)
}
