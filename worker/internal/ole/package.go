package ole

import (
	"bytes"
	"cmp"

	"bothy.example/bothy/worker/internal/codepage"
)

// PackageStream is the stream in which Windows wraps an embedded file of any kind. It holds a size,
// and then what Unpack reads.
const PackageStream = "Ole10Native"

// Unpack returns the file in a package. Its content is nil if the package only links to it.
func Unpack(stored Bytes) (name string, content Bytes) {
	const isPackage, holdsFile = 2, 3
	fields := bytes.SplitN(stored.From(2), []byte{0}, 3) // The name, the original path and the rest.
	if stored.U16(0) != isPackage || len(fields) < 3 {
		return "", nil
	}
	name, rest := codepage.Decode(codepage.Western, fields[0]), Bytes(fields[2])
	if rest.U16(2) != holdsFile {
		return name, nil
	}
	rest = rest.From(8 + rest.U32(4))
	content = rest.Slice(4, rest.U32(0))
	// Newer versions of Windows add a temporary path and the name again, in Unicode.
	rest = rest.From(4 + len(content))
	rest = rest.From(4 + 2*rest.U32(0))
	return cmp.Or(rest.Slice(4, 2*rest.U32(0)).Text(true), name), content
}
