package contract

import (
	"maps"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/pathrule"
)

// checkNewNames refuses a new name that a filesystem would confuse with
// another if it ignores letter case or normalises Unicode, or that a person could not tell from another.
func (in *inspection) checkNewNames() error {
	for _, folder := range slices.Sorted(maps.Keys(in.added)) {
		entry, err := in.Objects.Lookup(in.after, folder)
		if err != nil {
			return err
		}
		tree, err := in.Objects.Tree(entry.ID)
		if err != nil {
			return err
		}
		// Each new name is checked against the old ones and the new ones before it.
		isNew := map[string]bool{}
		taken := map[string]string{}
		for _, added := range in.added[folder] {
			isNew[path.Base(added)] = true
			taken[pathrule.Confusable(path.Base(added))] = ""
		}
		for i := range tree.Len() {
			name := string(tree.Name(i))
			folded := pathrule.Confusable(name)
			if _, contested := taken[folded]; contested && !isNew[name] {
				taken[folded] = path.Join(folder, name)
			}
		}
		for _, added := range in.added[folder] {
			folded := pathrule.Confusable(path.Base(added))
			if other := taken[folded]; other == "" {
				taken[folded] = added
			} else {
				in.violate("name_collision", added, "Use the existing name, or choose another.", "%q differs from %q only in %s", added, other, difference(added, other))
			}
		}
	}
	return nil
}

func difference(a, b string) string {
	if norm.NFC.String(a) == norm.NFC.String(b) {
		return "Unicode normal form (NFC or NFD)"
	}
	if pathrule.Fold(a) != pathrule.Fold(b) {
		return "the kind of a space"
	}
	return "letter case"
}
