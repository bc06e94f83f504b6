package document

// Baseline separates superscript digits from the digits next to them. Otherwise 10 to the power 6
// would read as 106, and 1,200 with footnote 3 as 1,2003.
type Baseline struct {
	// Raised is set while text is superscript.
	Raised    bool
	wasRaised bool
}

// Append continues a line with text.
func (b *Baseline) Append(line []byte, text string) []byte {
	if text == "" {
		return line
	}
	if b.Raised != b.wasRaised && len(line) > 0 && isDigit(line[len(line)-1]) && isDigit(text[0]) {
		if b.Raised {
			line = append(line, '^')
		} else {
			line = append(line, ' ')
		}
	}
	b.wasRaised = b.Raised
	return append(line, text...)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
