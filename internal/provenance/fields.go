package provenance

import (
	"strings"
	"unicode"

	"bothy.example/bothy/internal/content"
)

// field is a cell or a setting that a change wrote, with its row or map as the change left it.
type field struct {
	holder *content.Unit
	key    string
}

// addFields notes the values that a change wrote in a row or a map that was there before.
func (w *watch) addFields(was, holder *content.Unit) {
	if was == nil || was == holder || holder.Header || holder.Kind != content.Row && holder.Kind != content.Map {
		return
	}
	old := membersOf(was)
	for _, member := range holder.Children {
		isValue := member.Kind == content.Cell || member.Kind == content.Scalar && old[member.Key] != nil
		if isValue && sumOf(old[member.Key]) != member.Sum {
			w.fields = append(w.fields, field{holder, member.Key})
		}
	}
}

func membersOf(holder *content.Unit) map[string]*content.Unit {
	members := make(map[string]*content.Unit, len(holder.Children))
	for _, member := range holder.Children {
		members[member.Key] = member
	}
	return members
}

// converted returns a value that may be a written one under another name and in another unit, as when "price" has become "cents".
func (w *watch) converted(head, result *content.Unit) *content.Unit {
	if len(w.fields) == 0 {
		return nil
	}
	inHead, inResult := map[content.ID]*content.Unit{}, map[content.ID]*content.Unit{}
	for _, written := range w.fields {
		inHead[written.holder.ID], inResult[written.holder.ID] = nil, nil
	}
	find(head, inHead)
	find(result, inResult)
	// The fields of one holder stand together.
	var holder *content.Unit
	var now, successors map[string]*content.Unit
	for _, written := range w.fields {
		if inHead[written.holder.ID] == nil || inResult[written.holder.ID] == nil {
			continue
		}
		if written.holder != holder {
			holder = written.holder
			now, successors = membersOf(inHead[holder.ID]), newValues(holder, inResult[holder.ID])
		}
		if next := successors[familyOf(holder, written.key)]; next != nil && now[written.key] == nil {
			return next
		}
	}
	return nil
}

// newValues returns the values that a row or a map has gained, by their families.
func newValues(was, holder *content.Unit) map[string]*content.Unit {
	old, gained := membersOf(was), map[string]*content.Unit{}
	for _, member := range holder.Children {
		if (member.Kind == content.Cell || member.Kind == content.Scalar) && member.Sum != 0 && old[member.Key] == nil {
			gained[familyOf(was, member.Key)] = member
		}
	}
	return gained
}

// familyOf is equal for keys of which one may have become the other. Any column may become any
// other, but keys come and go so often that they must start with the same word, as "wait" and "wait_ms" do.
func familyOf(holder *content.Unit, key string) string {
	if holder.Kind == content.Row {
		return ""
	}
	for i, r := range key {
		if i > 0 && (r == '_' || r == '-' || unicode.IsUpper(r) && unicode.IsLower(rune(key[i-1]))) && !strings.ContainsAny(key, "0123456789") {
			return key[:i]
		}
	}
	return key
}
