package opc

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

const (
	// Root is the owner of the package's own relations.
	Root = "/"
	// RelationSpace is the namespace of attributes such as r:id. With a slash and a Kind, it is also the Type of most relations.
	RelationSpace  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	emptyRelations = Header + `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>`
)

// Relation is a link from a part to another part, or to an address outside the file.
type Relation struct {
	ID, Type string
	// Target is a part's name, unless the relation is External.
	Target   string
	External bool
}

// Kind is the last word of the relation's type, such as "image".
func (r Relation) Kind() string { return path.Base(r.Type) }

func relationsPart(owner string) string {
	folder, name := path.Split(owner)
	return folder + "_rels/" + name + ".rels"
}

// Relations returns a part's relations.
func (p *Package) Relations(owner string) []Relation {
	found, known := p.relations[key(owner)]
	if known {
		return slices.Clip(found)
	}
	for _, entry := range p.XML(relationsPart(owner)).ChildElements() {
		relation := Relation{ID: Attr(entry, "Id"), Type: Attr(entry, "Type"), Target: Attr(entry, "Target"), External: Attr(entry, "TargetMode") == "External"}
		if strings.HasPrefix(relation.Target, "#") {
			relation.External = true
		} else if !relation.External {
			relation.Target = resolve(owner, relation.Target)
		}
		found = append(found, relation)
	}
	p.relations[key(owner)] = found
	return slices.Clip(found)
}

func resolve(owner, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if strings.HasPrefix(target, "/") {
		return path.Clean(target)
	}
	return path.Join(path.Dir(owner), target)
}

// Relation returns a part's relation by its id, or the zero value.
func (p *Package) Relation(owner, id string) Relation {
	if id == "" {
		return Relation{}
	}
	if p.byID[key(owner)] == nil {
		byID := map[string]Relation{}
		for _, relation := range slices.Backward(p.Relations(owner)) {
			byID[relation.ID] = relation
		}
		p.byID[key(owner)] = byID
	}
	return p.byID[key(owner)][id]
}

// Related returns the first part that an owner has a relation of some kind to, or "".
func (p *Package) Related(owner, kind string) string {
	for _, relation := range p.Relations(owner) {
		if relation.Kind() == kind && !relation.External && p.Has(relation.Target) {
			return relation.Target
		}
	}
	return ""
}

// Main returns the workbook, the document or the presentation.
func (p *Package) Main() string { return p.Related(Root, "officeDocument") }

// IsSigned reports whether the package has a digital signature, which any change would break.
func (p *Package) IsSigned() bool { return p.Related(Root, "origin") != "" }

// Relate adds a relation, and returns the id that it gave it. It keeps the relation's own id if that is free.
func (p *Package) Relate(owner string, relation Relation) string {
	name := relationsPart(owner)
	if !p.Has(name) {
		p.Create(name, "application/vnd.openxmlformats-package.relationships+xml", []byte(emptyRelations))
	}
	for number := len(p.Relations(owner)) + 1; relation.ID == "" || p.Relation(owner, relation.ID).ID != ""; number++ {
		relation.ID = fmt.Sprint("rId", number)
	}
	entry := Add(p.XML(name), "Relationship", "Id", relation.ID, "Type", relation.Type, "Target", relation.Target)
	if !relation.External {
		relative, _ := filepath.Rel(path.Dir(owner), relation.Target) // Both are absolute.
		entry.CreateAttr("Target", filepath.ToSlash(relative))
	} else {
		entry.CreateAttr("TargetMode", "External")
	}
	p.Touch(name)
	p.relations[key(owner)], p.byID[key(owner)][relation.ID] = append(p.relations[key(owner)], relation), relation
	return relation.ID
}

// Unrelate removes relations. Write leaves their targets out, unless something else still leads there.
func (p *Package) Unrelate(owner string, ids ...string) {
	removed := map[string]bool{}
	for _, id := range ids {
		if relation := p.Relation(owner, id); !relation.External {
			p.released = append(p.released, relation.Target)
		}
		removed[id] = true
	}
	DetachAll(p.XML(relationsPart(owner)), func(entry *etree.Element) bool { return removed[Attr(entry, "Id")] })
	delete(p.byID, key(owner))
	p.Touch(relationsPart(owner))
	delete(p.relations, key(owner))
}

func (p *Package) dropReleased() {
	if len(p.released) == 0 {
		return
	}
	kept, dropped := map[string]bool{}, map[string]bool{}
	p.reach(Root, kept)
	for _, name := range p.released {
		p.reach(name, dropped)
	}
	for name := range dropped {
		if !kept[name] {
			p.remove(name)
			p.remove(relationsPart(name))
		}
	}
	p.released = nil
}

func (p *Package) reach(name string, reached map[string]bool) {
	if name == "" || reached[key(name)] {
		return
	}
	reached[key(name)] = true
	for _, relation := range p.Relations(name) {
		if !relation.External {
			p.reach(relation.Target, reached)
		}
	}
}
