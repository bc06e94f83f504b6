package rtf

import (
	"errors"
	"hash/crc32"

	"bothy.example/bothy/worker/internal/ole"
)

// initialWindow is the text that compressed RTF can refer back to before it has any of its own.
const initialWindow = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans SerifSymbolArialTimes New RomanCourier` +
	`{\colortbl\red0\green0\blue0` + "\r\n" + `\par \pard\plain\f0\fs20\b\i\u\tab\tx`

var errCompressed = errors.New("the message's body is damaged")

// Decompress expands the body of an Outlook message, as [MS-OXRTFCP] specifies it. The result is at most nine times as large.
func Decompress(stored ole.Bytes) ([]byte, error) {
	const windowBytes = 4096
	data := stored.Slice(16, stored.U32(0)-12)
	switch kind := string(stored.Slice(8, 4)); {
	case kind == "MELA":
		return stored.From(16), nil
	case kind != "LZFu", ^crc32.Update(^uint32(0), crc32.IEEETable, data) != uint32(stored.U32(12)):
		return nil, errCompressed
	}
	text := []byte(initialWindow)
	for len(data) > 0 {
		isReference := data[0]
		data = data[1:]
		for bit := 0; bit < 8 && len(data) > 0; bit++ {
			if isReference>>bit&1 == 0 {
				text, data = append(text, data[0]), data[1:]
				continue
			}
			reference := data.U8(0)<<8 | data.U8(1)
			data = data.From(2)
			distance := (len(text) - reference>>4) & (windowBytes - 1)
			if distance == 0 {
				return text[len(initialWindow):], nil
			} else if distance > len(text) {
				return nil, errCompressed
			}
			for range reference&0xf + 2 {
				text = append(text, text[len(text)-distance])
			}
		}
	}
	return text[len(initialWindow):], nil
}
