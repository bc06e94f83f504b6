package extract

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

type streams = map[string][]byte

func summaryStream() []byte {
	return fixture.Binary(make([]byte, 44), uint32(48), []uint32{0, 3, 1, 32, 2, 40, 12, 52},
		[]uint32{2, 1251}, []uint32{0x1e, 3}, "\xe4\xe0\x00\x00", uint32(0x40), uint64(133540023670000000))
}

// sampleDoc stores its second piece before its first, and between them some text that no piece
// refers to.
func sampleDoc() streams {
	const wideAt, narrowAt, characterPage, paragraphPage = 1024, 1100, 3, 4
	narrow, wide := "caf\xe9 GONE\x13 REF x\x14field\x15\x02\ra\x07b\x07\x07", "日本😀\r\x02Note\r"
	word := make([]byte, 2560)
	copy(word, fixture.Binary([]uint16{0xa5ec, 0xc1, 0, 0, 0, 0x0200}))
	copy(word[0x4c:], fixture.Binary([]uint32{uint32(len(narrow)) + 5, 6}))
	copy(word[wideAt:], fixture.Wide(wide+"stale"))
	copy(word[narrowAt:], narrow)

	end := uint32(narrowAt + len(narrow))
	copy(word[characterPage*512:], fixture.Binary([]uint32{narrowAt + 5, narrowAt + 9}, uint8(50)))
	copy(word[characterPage*512+100:], "\x03\x00\x08\x01")
	copy(word[paragraphPage*512:], fixture.Binary([]uint32{end - 1, end}, uint8(50)))
	copy(word[paragraphPage*512+100:], "\x03\x00\x00\x17\x24\x01")
	word[characterPage*512+511] = 1
	word[paragraphPage*512+511] = 1

	var table []byte
	for index, structure := range [][]byte{
		2:  fixture.Binary([]uint32{23, 99}, uint16(1)),
		3:  fixture.Binary([]uint32{0, 6, 7}),
		12: fixture.Binary([]uint32{0, end, characterPage}),
		13: fixture.Binary([]uint32{0, end, paragraphPage}),
		33: fixture.Binary(uint8(2), []uint32{28, 0, uint32(len(narrow)), uint32(len(narrow)) + 11},
			uint16(0), uint32(1<<30|2*narrowAt), uint16(0), uint16(0), uint32(wideAt), uint16(0)),
	} {
		copy(word[0x9a+8*index:], fixture.Binary([]uint32{uint32(len(table)), uint32(len(structure))}))
		table = append(table, structure...)
	}
	return streams{"WordDocument": word, "1Table": table, "\x05SummaryInformation": summaryStream()}
}

func TestWord97(t *testing.T) {
	doc := sampleDoc()
	metadata := assertText(t, fixture.Compound(doc), "café field", "[footnote] Note", "a | b", "日本😀", tracked("an unknown author"))
	assert.Equal(t, artifact.Metadata{Format: "doc", Title: "да", Created: "2024-03-04T05:06:07Z"}, metadata)

	raised := sampleDoc()
	copy(raised["WordDocument"][1100:], "1,20012")
	copy(raised["WordDocument"][3*512+100:], "\x03\x48\x2a\x01")
	assertText(t, fixture.Compound(raised), "1,200^12NEfield", "[footnote] Note", "a | b", "日本😀")

	doc["WordDocument"][2] = 0x65
	assertStatus(t, fixture.Compound(doc), artifact.Unsupported, "Word 95")
	doc["WordDocument"][0x0b] |= 1
	assertStatus(t, fixture.Compound(doc), artifact.Encrypted, "password")
}

func biff(kind uint16, fields ...any) []byte {
	data := fixture.Binary(fields...)
	return fixture.Binary(kind, uint16(len(data)), data)
}

// sampleXLS splits a shared string between two records, and switches to two-byte characters in the
// second.
func sampleXLS() streams {
	globals := func(sheetAt int) []byte {
		return fixture.Binary(biff(0x809, []uint16{0x600, 5}), biff(0x22, uint16(1)),
			biff(0x41e, []uint16{164, 4}, "\x000.0%"), biff(0xe0, []uint16{0, 0}), biff(0xe0, []uint16{0, 164}), biff(0xe0, []uint16{0, 14}),
			biff(0x85, uint32(sheetAt), "\x01\x00\x04\x00Data"),
			biff(0xfc, []uint32{2, 2}, uint16(6), uint8(8), uint16(1), "caf\xe9"),
			biff(0x3c, uint8(1), fixture.Wide("日本"), uint32(0)), biff(0x3c, uint16(4), "\x00next"), biff(0x0a))
	}
	return streams{"Workbook": fixture.Binary(globals(len(globals(0))), biff(0x809, []uint16{0x600, 0x10}),
		biff(0xbd, []uint16{1, 1, 0}, int32(-1234<<2|3), uint16(2), uint32(38060<<2|2), uint16(2)),
		biff(0xfd, []uint16{0, 0, 0}, uint32(0)), biff(0xfd, []uint16{0, 1, 0}, uint32(1)), biff(0x203, []uint16{0, 2, 1}, 0.125),
		biff(0x06, []uint16{4, 0, 0, 0, 0, 0, 0xffff}), biff(0x207, uint16(3), "\x00sum"), biff(0x205, []uint16{4, 1, 0}, "\x07\x01"),
		biff(0x809, []uint16{0x600, 0x20}), biff(0x203, []uint16{0, 0, 0}, 99.0), biff(0x0a),
		biff(0x5d, []uint16{0x15, 0x12, 0x19, 7}), biff(0x1b6, []uint16{0, 0, 0, 0, 0, 2, 16, 0, 0}), biff(0x3c, "\x00Hm"), biff(0x3c, make([]byte, 16)),
		biff(0x1c, []uint16{4, 27, 0, 7, 3}, "\x00Ann"), biff(0xe5, []uint16{1, 0, 1, 0, 0}), biff(0x0a))}
}

func TestExcel97(t *testing.T) {
	assertText(t, fixture.Compound(sampleXLS()),
		"--- sheet 1: Data ---", "[hidden sheet]", "1: café日本 | next | 12.5%", "2: café日本 | -12.34 | 2008-03-15",
		"5: sum | #DIV/0!", "[comment by Ann on AB5] Hm")
	assertStatus(t, fixture.Compound(streams{"Workbook": fixture.Binary(biff(0x809, uint16(0x600)), biff(0x2f))}), artifact.Encrypted, "password")
}

func TestExcel95UsesItsCodePage(t *testing.T) {
	globals := func(sheetAt int) []byte {
		return fixture.Binary(biff(0x809, []uint16{0x500, 5}), biff(0x42, uint16(1251)), biff(0x85, uint32(sheetAt), "\x00\x00\x01A"), biff(0x0a))
	}
	book := fixture.Binary(globals(len(globals(0))), biff(0x809, []uint16{0x500, 0x10}), biff(0x204, []uint16{0, 0, 0, 2}, "\xe4\xe0"), biff(0x0a))
	assertText(t, fixture.Compound(streams{"Book": book}), "--- sheet 1: A ---", "1: да")
}

func atom(header, kind uint16, fields ...any) []byte {
	data := fixture.Binary(fields...)
	return fixture.Binary(header, kind, uint32(len(data)), data)
}

func samplePPT() streams { return samplePPTWith(atom(0, 4000, fixture.Wide("日本\rtwo"))) }

// samplePPTWith was saved twice, and shows its second slide first, with the given text.
func samplePPTWith(text ...any) streams {
	var stream []byte
	add := func(record []byte) uint32 {
		stream = append(stream, record...)
		return uint32(len(stream) - len(record))
	}
	entry := func(object, id uint32) []byte { return atom(0, 1011, []uint32{object, 0, 0, id}) }
	box := func(left, top uint32, text string) []byte {
		return atom(0xf, 0xf004, atom(0, 0xf00f, []uint32{left, top, left + 10, top + 10}), atom(0xf, 0xf00d, atom(0, 4008, text)))
	}
	root := add(atom(0xf, 1000, atom(0xf, 4080, entry(3, 257), fixture.Binary(text...), entry(2, 256)), atom(0x2f, 4080, entry(4, 300))))
	stale := add(atom(0xf, 1006, box(0, 0, "stale")))
	first := add(atom(0xf, 1006, atom(0, 1007, []uint32{0, 0, 0, 0, 300})))
	notes := add(atom(0xf, 1008, box(0, 0, "Smile"), box(0, 0, "*")))
	firstEdit := add(atom(0, 4085, []uint32{0, 0, 0, add(atom(0, 6002, []uint32{4<<20 | 1, root, stale, first, notes})), 1}))
	table := add(atom(0xf, 1006, atom(0xf, 0xf003, atom(0xf, 0xf004, atom(0x13, 0xf122, uint16(0x39f), uint32(1))),
		box(10, 10, "2"), box(0, 10, "b"), box(10, 0, "1"), box(0, 0, "a"))))
	lastEdit := add(atom(0, 4085, []uint32{0, 0, firstEdit, add(atom(0, 6002, []uint32{1<<20 | 2, table})), 1}))
	return streams{"PowerPoint Document": stream, "Current User": atom(0, 4086, []uint32{20, 0xe391c05f, lastEdit})}
}

func TestPowerPoint97(t *testing.T) {
	assertText(t, fixture.Compound(samplePPT()), "--- slide 1 ---", "日本", "two", "[notes] Smile", "--- slide 2 ---", "a | 1", "b | 2")
}

func sampleMSG() streams {
	const attachment = "__attach_version1.0_#00000000/__substg1.0_"
	return streams{
		"__properties_version1.0": fixture.Binary(make([]byte, 32), []uint32{0x00390040, 0}, uint64(133540023670000000), []uint32{0x3ffd0003, 0, 1251, 0}),
		"__substg1.0_0037001F":    fixture.Wide("Café"),
		"__substg1.0_0C1A001F":    fixture.Wide("Ann"),
		"__substg1.0_1000001E":    []byte("\xe4\xe0\r\nBye"),
		attachment + "3707001F":   fixture.Wide("note.rtf"),
		attachment + "37010102":   []byte(`{\rtf1 Attached}`),
	}
}

func TestOutlookMessage(t *testing.T) {
	assertText(t, fixture.Compound(sampleMSG()),
		"From: Ann", "Date: 2024-03-04T05:06:07Z", "Subject: Café", "да", "Bye", "[attachment] note.rtf", "Attached")

	assertText(t, fixture.Compound(streams{
		"__properties_version1.0": fixture.Binary(make([]byte, 32), []uint32{0x3fde0003, 0, 20866, 0}),
		"__substg1.0_10130102":    []byte("<p>\xc4\xc1"),
	}), "да")
}

func TestLockedOfficeFile(t *testing.T) {
	assertStatus(t, fixture.Compound(streams{"EncryptedPackage": []byte("noise")}), artifact.Encrypted, "password")
}

func TestAnUnknownCompoundFileIsNotTakenForText(t *testing.T) {
	assert.Equal(t, "ole", assertStatus(t, fixture.Compound(streams{"VisioDocument": []byte("noise")}), artifact.Unsupported, "not read").Format)
}
