package xls

import (
	"fmt"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// linkTarget reads a Hyperlink object, as [MS-OSHARED] specifies it.
func linkTarget(link ole.Bytes) string {
	const hasAddress, hasFragment, hasName, hasFrame, addressIsText = 0x01, 0x08, 0x10, 0x80, 0x100
	flags, rest := link.U32(4), link.From(8)
	text := func(flag int) string {
		if flags&flag == 0 {
			return ""
		}
		taken := rest.Slice(4, 2*rest.U32(0))
		rest = rest.From(4 + len(taken))
		return taken.Terminated(true)
	}
	text(hasName)
	text(hasFrame)
	address := text(addressIsText)
	if flags&hasAddress != 0 && flags&addressIsText == 0 {
		address, rest = moniker(rest)
	}
	return document.WithFragment(address, text(hasFragment))
}

// moniker reads the address of a web page or a file. The two are told apart by the start of their class id.
func moniker(stored ole.Bytes) (address string, rest ole.Bytes) {
	const webPage, file = 0x79eac9e0, 0x0303
	switch data := stored.From(16); stored.U32(0) {
	case webPage:
		return data.Slice(4, data.U32(0)).Terminated(true), data.From(4 + data.U32(0))
	case file:
		address = codepage.Decode(codepage.Western, data.Slice(6, data.U32(2)-1))
		wide := data.From(6 + data.U32(2) + 24)
		if wide.U32(0) > 0 {
			address = wide.Slice(10, wide.U32(4)).Text(true)
		}
		return strings.Repeat(`..\`, min(data.U16(0), 100)) + address, wide.From(4 + wide.U32(0))
	}
	return "", nil
}

// embeddedStorage returns the name of the storage that holds the file in a drawing object, or "".
func embeddedStorage(object ole.Bytes) string {
	const formulaField = 0x09
	for ; len(object) >= 4; object = object.From(4 + object.U16(2)) {
		if object.U16(0) == formulaField {
			return fmt.Sprintf("MBD%08X", object.U32(6+object.U16(4)))
		}
	}
	return ""
}
