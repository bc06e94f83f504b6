package data

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"bothy.example/bothy/internal/content"
)

// maxKeyComparisons bounds the library's check for repeated keys, which compares each key with
// every one before it. It allows about 25,000 keys, and far more in arrays of tables.
const maxKeyComparisons = 300_000_000

// TOML reads a TOML file.
//
// A table holds the tables that directly follow it and are named under it. Tables have Level 1,
// so that a merge keeps them after the keys. A dotted key is one member.
func TOML(text string) (*content.Unit, error) {
	r := tomlReader{builder: newBuilder(text), arrays: map[string]*tableArray{}}
	if err := r.checkSyntax(); err != nil {
		return nil, err
	}
	r.at = r.pastSpace(0)
	top, err := r.table(slot{start: r.at, depth: 1}, nil)
	if err != nil {
		return nil, err
	}
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		return nil, err
	}
	if r.detached {
		return whole(text)
	}
	return r.document("", "", top)
}

// tomlReader reads text whose syntax is known to be valid.
type tomlReader struct {
	builder
	parser unstable.Parser
	// arrays are the arrays of tables that have been read, in the table that is being read or around it.
	arrays map[string]*tableArray
	// detached means that a table belongs to an element of an array, but other tables come between the two.
	detached bool
	// keys counts the keys and collections that the library has recorded. It compares the next key
	// with all of them, apart from those that came before the inline table that the key is in.
	keys, keysOutside, comparisons int
}

func (r *tomlReader) checkSyntax() error {
	// The library builds a whole array before its elements can be counted.
	if strings.Count(r.text, ",")+strings.Count(r.text, ".") > 8*content.MaxUnits {
		return content.ErrTooComplex
	}
	r.parser.Reset([]byte(r.text))
	for more := true; more; {
		more = r.parser.NextExpression()
	}
	var syntax *unstable.ParserError
	if errors.As(r.parser.Error(), &syntax) && len(syntax.Highlight) > 0 {
		return r.errorAt(int(r.parser.Range(syntax.Highlight).Offset), syntax.Message)
	}
	return r.parser.Error()
}

// member reads a key and its value.
func (r *tomlReader) member(s slot) (part, error) {
	path := r.path()
	if err := r.countKeys(len(path)); err != nil {
		return part{}, err
	}
	s.key = dotted(path)
	r.take("=")
	r.at = r.pastBlanks(r.at)
	return r.value(s)
}

func (r *tomlReader) countKeys(count int) error {
	r.keys += count
	r.comparisons += count * (r.keys - r.keysOutside)
	if r.comparisons > maxKeyComparisons || count >= content.MaxDepth {
		return content.ErrTooComplex
	}
	return nil
}

func (r *tomlReader) value(s slot) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	start := r.at
	switch r.peek() {
	case '[':
		r.keys++
		return r.bracketed(s, r.value)
	case '{':
		r.keys++
		defer func(outside int) { r.keysOutside = outside }(r.keysOutside)
		r.keysOutside = r.keys
		return r.bracketed(s, r.member)
	case '"', '\'':
		return r.leaf(s, stringScalar(r.quoted())), nil
	}
	// A date and its time may have a space between them.
	word := strings.TrimRight(r.text[start:r.until(start, ",]}#\r\n")], " \t")
	if word == "" {
		return part{}, r.errorAt(start, "a value is missing")
	}
	r.at += len(word)
	isDate := strings.Contains(word, ":") || strings.Count(word, "-") == 2 && !strings.ContainsAny(word, "eE")
	return r.leaf(s, scalar{value: word, name: word, number: !isDate && word != "true" && word != "false"}), nil
}

// path reads a key that may be dotted, and the blanks around it.
func (r *tomlReader) path() []string {
	var path []string
	for more := true; more; more = r.take(".") {
		start := r.pastBlanks(r.at)
		r.at = start
		if r.peek() == '"' || r.peek() == '\'' {
			path = append(path, r.quoted())
		} else {
			r.at = r.until(start, ".=] \t")
			path = append(path, r.text[start:r.at])
		}
		r.at = r.pastBlanks(r.at)
	}
	return path
}

// dotted spells a path in one way, however the file quotes it.
func dotted(path []string) string {
	names := slices.Clone(path)
	for i, name := range names {
		if name == "" || strings.ContainsAny(name, `."[ `) {
			names[i] = strconv.Quote(name)
		}
	}
	return strings.Join(names, ".")
}

// quoted reads a string of any of the four kinds, and returns what it says.
func (r *tomlReader) quoted() string {
	start, quote := r.at, r.text[r.at:r.at+1]
	if fence := strings.Repeat(quote, 3); r.take(fence) {
		r.skipMultiline(fence)
	} else {
		r.at = r.pastQuoted(start)
		if inside := r.text[start+1 : r.at-1]; !strings.Contains(inside, `\`) {
			return inside
		}
	}
	r.parser.Reset([]byte("k=" + r.text[start:r.at]))
	if !r.parser.NextExpression() {
		return r.text[start:r.at]
	}
	return string(r.parser.Expression().Value().Data)
}

func (r *tomlReader) skipMultiline(fence string) {
	for r.at < len(r.text) && !r.take(fence) {
		if fence[0] == '"' && r.peek() == '\\' {
			r.at++
		}
		r.at++
	}
	// The string itself may end with one or two quotes.
	r.take(fence[:1])
	r.take(fence[:1])
}
