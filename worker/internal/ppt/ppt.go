// Package ppt reads PowerPoint 97-2003 presentations, as [MS-PPT] specifies them.
package ppt

import (
	"errors"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// Stream is the name of the stream that identifies a compound file as a presentation.
const Stream = "PowerPoint Document"

// The instance numbers that say what a slide list record holds.
const (
	slideList = 0
	notesList = 2
)

var errDamaged = errors.New("the presentation is damaged, or from PowerPoint 95 or earlier")

type reader struct {
	w      *document.Writer
	stream ole.Bytes
	// offsets maps each object's id to its latest copy. Each save appends, and leaves older copies
	// in the file.
	offsets map[int]int
	fonts   map[int]codepage.Font
	links   map[int]string

	budget   *archive.Budget
	embedded document.Embedded
	// files holds each embedded file until a shape refers to it, and slideFiles from then until the slide ends.
	files      map[int]record
	slideFiles []record
}

// page is a slide or its notes. The text of its placeholders is in outline, since the file stores
// that apart from the object.
type page struct {
	id      int
	object  record
	outline []record
}

// Extract writes the slides in the order that they are shown, each with its notes and comments.
func Extract(file *ole.File, w *document.Writer, budget *archive.Budget, embedded document.Embedded) (artifact.Metadata, error) {
	const encryptedToken = 0xf3d1c4df
	user := file.Stream("Current User")
	if user.U32(12) == encryptedToken || file.Has("EncryptedSummary") {
		return artifact.Metadata{Format: "ppt"}, document.ErrEncrypted
	}
	metadata := file.Metadata("ppt")
	r := &reader{
		w: w, stream: file.Stream(Stream), budget: budget, embedded: embedded,
		offsets: map[int]int{}, links: map[int]string{}, files: map[int]record{},
	}
	if file.Err() != nil {
		return metadata, file.Err()
	}
	r.readEdits(user.U32(16))
	root := r.object(recordAt(r.stream, user.U32(16)).data.U32(16))
	if root.kind != recordDocument {
		return metadata, errDamaged
	}
	r.fonts = readFonts(root)
	r.readObjects(root)
	notes := map[int]page{}
	for _, p := range r.pages(root, notesList) {
		notes[p.id] = p
	}
	slides := r.pages(root, slideList)
	metadata.Pages = len(slides)
	for i := 0; i < len(slides) && !w.Full(); i++ {
		slide := slides[i].object
		if slide.kind != recordSlide {
			return metadata, errDamaged
		}
		w.Slide(i + 1)
		if isHidden := slide.child(recordShowInfo).data.U16(10)&4 != 0; isHidden {
			w.Line("[hidden slide]")
		}
		r.writePage(slides[i])
		w.Aside("notes", func() { r.writePage(notes[slide.child(recordSlideInfo).data.U32(16)]) })
		r.writeFiles()
	}
	for child := range root.children() {
		if child.kind == recordMargins {
			r.write(child, 0)
		}
	}
	return metadata, nil
}

// readEdits fills offsets by following the chain of saves from the newest to the oldest.
func (r *reader) readEdits(offset int) {
	for seen := map[int]bool{}; !seen[offset] && !r.w.Full(); {
		seen[offset] = true
		edit := recordAt(r.stream, offset)
		if edit.kind != recordEdit {
			return
		}
		for entries := recordAt(r.stream, edit.data.U32(12)).data; len(entries) > 0; {
			first := entries.U32(0) & 0xfffff
			count := entries.U32(0) >> 20
			for i := range min(count, len(entries)/4) {
				if _, newer := r.offsets[first+i]; !newer {
					r.offsets[first+i] = entries.U32(4 + 4*i)
				}
			}
			entries = entries.From(4 + 4*count)
		}
		offset = edit.data.U32(8)
	}
}

func (r *reader) object(id int) record {
	if offset, ok := r.offsets[id]; ok {
		return recordAt(r.stream, offset)
	}
	return record{}
}

func (r *reader) pages(root record, instance int) (pages []page) {
	for list := range root.children() {
		if list.kind != recordSlideList || list.instance != instance {
			continue
		}
		for entry := range list.children() {
			if entry.kind == recordSlideEntry {
				pages = append(pages, page{id: entry.data.U32(12), object: r.object(entry.data.U32(0))})
			} else if last := len(pages) - 1; last >= 0 {
				pages[last].outline = append(pages[last].outline, entry)
			}
		}
	}
	return pages
}

func (r *reader) writePage(p page) {
	r.writeAll(p.outline, 0)
	r.write(p.object, 0)
}
