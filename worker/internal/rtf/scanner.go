package rtf

import (
	"bufio"
	"io"
	"strconv"
)

type tokenKind int

const (
	endOfFile tokenKind = iota
	groupStart
	groupEnd
	// controlWord covers control symbols too, such as \~, whose word is that one character.
	controlWord
	textByte
)

type token struct {
	kind tokenKind
	word string
	// value is a word's parameter, 1 if it has none, or the byte of text.
	value int
	// binary is the data that follows \bin, if the scanner keeps it.
	binary []byte
}

const maxWordBytes = 32

type scanner struct {
	source     *bufio.Reader
	keepBinary bool
}

func (s scanner) next() token {
	for {
		c, err := s.source.ReadByte()
		switch {
		case err != nil:
			return token{kind: endOfFile}
		case c == '{':
			return token{kind: groupStart}
		case c == '}':
			return token{kind: groupEnd}
		case c == '\\':
			return s.control()
		case c != '\r' && c != '\n':
			return token{kind: textByte, value: int(c)}
		}
	}
}

func (s scanner) control() token {
	word := s.readWhile(func(_ int, c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' })
	if word == "" {
		return s.symbol()
	}
	value, err := strconv.Atoi(s.readWhile(func(i int, c byte) bool { return '0' <= c && c <= '9' || i == 0 && c == '-' }))
	if err != nil {
		value = 1
	}
	s.readWhile(func(i int, c byte) bool { return i == 0 && c == ' ' })
	if word == "bin" && s.keepBinary {
		data, _ := io.ReadAll(io.LimitReader(s.source, int64(value))) // If the file ends first, the next token says so.
		return token{kind: controlWord, word: word, binary: data}
	} else if word == "bin" {
		_, _ = s.source.Discard(max(value, 0))
	}
	return token{kind: controlWord, word: word, value: value}
}

func (s scanner) symbol() token {
	c, err := s.source.ReadByte()
	switch {
	case err != nil:
		return token{kind: endOfFile}
	case c == '\\', c == '{', c == '}':
		return token{kind: textByte, value: int(c)}
	case c == '\r', c == '\n':
		return token{kind: controlWord, word: "par"}
	case c == '\'':
		value, _ := strconv.ParseUint(s.readWhile(func(i int, c byte) bool {
			return i < 2 && ('0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f')
		}), 16, 8)
		return token{kind: textByte, value: int(value)}
	}
	return token{kind: controlWord, word: string(rune(c))}
}

// readWhile consumes and returns the next bytes, for as long as accept returns true.
func (s scanner) readWhile(accept func(index int, c byte) bool) string {
	ahead, _ := s.source.Peek(maxWordBytes) // Fewer at the end of the file.
	length := 0
	for length < len(ahead) && accept(length, ahead[length]) {
		length++
	}
	taken := string(ahead[:length])
	_, _ = s.source.Discard(length) // They are in the buffer.
	return taken
}
