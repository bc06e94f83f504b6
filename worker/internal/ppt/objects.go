package ppt

import (
	"bytes"
	"compress/zlib"
	"io"

	"bothy.example/bothy/worker/internal/document"
)

// readObjects reads the list of links and embedded files, which shapes refer to by id.
func (r *reader) readObjects(root record) {
	for object := range root.child(recordObjects).children() {
		switch object.kind {
		case recordLink:
			if texts := stringsIn(object); texts[1] != "" {
				r.links[object.child(recordLinkInfo).data.U32(0)] = document.WithFragment(texts[1], texts[3])
			}
		case recordEmbedded:
			info := object.child(recordEmbeddedInfo).data
			r.files[info.U32(8)] = r.object(info.U32(16))
		}
	}
}

// writeFiles writes the embedded files that the current slide's shapes have referred to.
func (r *reader) writeFiles() {
	for _, file := range r.slideFiles {
		if isCompressed := file.instance == 1; !isCompressed {
			r.embedded("", file.data)
		} else if content, err := r.inflate(file); err != nil {
			r.w.NotRead("an embedded file: " + err.Error())
		} else {
			r.embedded("", content)
		}
	}
	r.slideFiles = nil
}

func (r *reader) inflate(file record) ([]byte, error) {
	if err := r.budget.SpendOnFile(uint64(file.data.U32(0))); err != nil {
		return nil, err
	}
	source, err := zlib.NewReader(bytes.NewReader(file.data.From(4)))
	if err != nil {
		return nil, err
	}
	content := make([]byte, file.data.U32(0))
	_, err = io.ReadFull(source, content) // PowerPoint leaves the stream without its end, so read no further.
	return content, err
}
