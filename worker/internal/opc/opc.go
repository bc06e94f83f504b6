// Package opc changes the zip package of an Office file: its parts, their content types and the relations
// between them. A part that nobody changes is written back byte for byte.
package opc

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/beevik/etree"
	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"

	"bothy.example/bothy/internal/office"
)

const (
	// maxExpandedBytes bounds what is decompressed from one package, which stops zip bombs.
	maxExpandedBytes = 128 << 20
	maxParts         = 10_000
	compoundMagic    = "\xd0\xcf\x11\xe0"
	typesPart        = "/[Content_Types].xml"
)

type part struct {
	name string
	// stored is nil for a new part.
	stored  *zip.File
	content []byte
	tree    *etree.Document
	changed bool
}

// Package is an Office file in memory. Names of parts start with a slash. It remembers its first error, which Write returns too.
type Package struct {
	parts map[string]*part
	// order is that of the zip file, with new parts last.
	order     []*part
	relations map[string][]Relation
	byID      map[string]map[string]Relation
	// released lists the targets of removed relations.
	released []string
	imported map[*part]string
	expanded uint64
	err      error
}

// Open reads a package's directory. Its errors, and those of Err, are of type office.UnreadableError.
func Open(content []byte) (*Package, error) {
	if bytes.HasPrefix(content, []byte(compoundMagic)) {
		return nil, office.UnreadableError("it is encrypted, or in the format of Office 2003")
	}
	directory, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, office.UnreadableError("it is damaged, or is not an Office file")
	}
	if len(directory.File) > maxParts {
		return nil, office.UnreadableError(fmt.Sprintf("it has more than %d parts", maxParts))
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	p := &Package{parts: map[string]*part{}, relations: map[string][]Relation{}, byID: map[string]map[string]Relation{}, imported: map[*part]string{}}
	for _, stored := range directory.File {
		name := path.Clean("/" + strings.ReplaceAll(stored.Name, `\`, "/"))
		if p.Has(name) {
			return nil, office.UnreadableError(fmt.Sprintf("it has the part %q twice", stored.Name))
		} else if !strings.HasSuffix(stored.Name, "/") {
			p.add(&part{name: name, stored: stored})
		}
	}
	if !p.Has(typesPart) || !p.Has(p.Main()) {
		p.Fail("it is not an Office file")
	}
	return p, p.err
}

// key ignores letter case and escaping, in which programs differ.
func key(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(name)
}

func (p *Package) add(added *part) {
	p.parts[key(added.name)] = added
	p.order = append(p.order, added)
}

// Err returns the first error.
func (p *Package) Err() error { return p.err }

// Fail records an error, as a clause about the file.
func (p *Package) Fail(format string, args ...any) {
	p.err = cmp.Or(p.err, error(office.UnreadableError(fmt.Sprintf(format, args...))))
}

// Has reports whether a part exists.
func (p *Package) Has(name string) bool { return p.parts[key(name)] != nil }

// Bytes returns a part's content, without any changes to its tree. It is nil if there is no such part.
func (p *Package) Bytes(name string) []byte {
	found := p.parts[key(name)]
	if found == nil {
		return nil
	} else if found.content != nil || found.stored == nil {
		return found.content
	}
	p.expanded += min(found.stored.UncompressedSize64, maxExpandedBytes+1)
	if p.expanded > maxExpandedBytes {
		p.Fail("it expands to more than %s", humanize.IBytes(maxExpandedBytes))
		return nil
	}
	content := bytes.NewBuffer(make([]byte, 0, found.stored.UncompressedSize64+bytes.MinRead))
	source, err := found.stored.Open()
	if err == nil {
		_, err = content.ReadFrom(source)
	}
	if err != nil {
		p.Fail("its part %q is damaged", found.stored.Name)
		return nil
	}
	found.content = content.Bytes()
	return found.content
}

// XML returns a part's root element, the same one each time. After changing it, call Touch.
// For a part that is missing or damaged, it returns an empty element that belongs to nothing.
func (p *Package) XML(name string) *etree.Element {
	found := p.parts[key(name)]
	if found == nil {
		return etree.NewElement("missing")
	}
	if found.tree == nil {
		tree, err := Parse(p.Bytes(name))
		if err != nil {
			p.Fail("its part %q is damaged: %v", name[1:], err)
			return etree.NewElement("damaged")
		}
		found.tree = tree
	}
	return found.tree.Root()
}

// Touch has a part written from its tree.
func (p *Package) Touch(name string) {
	if found := p.parts[key(name)]; found != nil && found.tree != nil {
		found.changed = true
	}
}

// Replace gives an existing part new content.
func (p *Package) Replace(name string, content []byte) {
	found := p.parts[key(name)]
	found.content, found.tree, found.changed = content, nil, true
}

// Create adds a part under the wanted name or, if that is taken, one with another number. It returns the name.
func (p *Package) Create(wanted, contentType string, content []byte) string {
	name, extension := wanted, path.Ext(wanted)
	stem := strings.TrimRight(strings.TrimSuffix(wanted, extension), "0123456789")
	for number := 1; p.Has(name); number++ {
		name = fmt.Sprintf("%s%d%s", stem, number, extension)
	}
	p.add(&part{name: name, content: content, changed: true})
	p.SetContentType(name, contentType)
	return name
}

// ContentType returns a part's media type.
func (p *Package) ContentType(name string) (found string) {
	for _, entry := range p.XML(typesPart).ChildElements() {
		if key(Attr(entry, "PartName")) == key(name) {
			return Attr(entry, "ContentType")
		} else if strings.EqualFold("."+Attr(entry, "Extension"), path.Ext(name)) {
			found = Attr(entry, "ContentType")
		}
	}
	return found
}

// SetContentType declares a part's media type.
func (p *Package) SetContentType(name, contentType string) {
	if contentType == "" || p.ContentType(name) == contentType {
		return
	}
	p.forgetContentType(name)
	types := p.XML(typesPart)
	Add(types, "Override", "PartName", name, "ContentType", contentType)
}

func (p *Package) forgetContentType(name string) {
	types := p.XML(typesPart)
	for _, entry := range types.ChildElements() {
		if key(Attr(entry, "PartName")) == key(name) {
			types.RemoveChild(entry)
		}
	}
	p.Touch(typesPart)
}

func (p *Package) remove(name string) {
	if found := p.parts[key(name)]; found != nil {
		delete(p.parts, key(name))
		p.order = slices.DeleteFunc(p.order, func(each *part) bool { return each == found })
		p.forgetContentType(name)
	}
}

// current returns a part's content with the changes to its tree.
func (p *Package) current(of *part) []byte {
	if of.changed && of.tree != nil {
		return Serialize(of.tree)
	}
	return p.Bytes(of.name)
}

// Write returns the file. It leaves out the parts whose last relation was removed. Equal changes to equal files give equal bytes.
func (p *Package) Write() ([]byte, error) {
	p.dropReleased()
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	out.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.DefaultCompression) })
	for _, each := range p.order {
		if err := p.writePart(out, each); err != nil {
			p.Fail("its part %q is damaged", each.name[1:])
		}
	}
	err := out.Close()
	return file.Bytes(), cmp.Or(p.err, err)
}

func (p *Package) writePart(out *zip.Writer, each *part) error {
	if !each.changed {
		return out.Copy(each.stored)
	}
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	to, err := out.CreateHeader(&zip.FileHeader{Name: each.name[1:], Method: zip.Deflate, Modified: earliest})
	if err == nil {
		_, err = to.Write(p.current(each))
	}
	return err
}
