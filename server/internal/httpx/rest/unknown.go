package rest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work of comparing a name that a client sent.
const longestName = 64

// firstUnknown returns the name that sorts first among those which are given and not known.
func firstUnknown[V any](given map[string]V, known []string) (first string, found bool) {
	for name := range given {
		if !slices.Contains(known, name) && (!found || name < first) {
			first, found = name, true
		}
	}
	return first, found
}

func (op operation) unknownParameter(name string) error {
	fault := invalid("query parameter %q is unsupported", clip(name))
	all := strings.Join(op.queryNames, ", ")
	switch near := nearest(name, op.queryNames); {
	case near != "":
		return fault.WithHint("Did you mean %q? This route takes: %s.", near, all)
	case op.body != nil && op.body.Properties[name] != nil:
		return fault.WithHint("Send %q in the JSON body.", name)
	case all == "":
		return fault.WithHint("This route takes no query parameters.")
	}
	return fault.WithHint("This route takes: %s.", all)
}

// nearest returns the known name that was most likely meant, or "" if none is alike. Names
// are alike if they differ by a typo, or if one starts or ends the other, as "since" does "since_time".
func nearest(name string, known []string) (best string) {
	if name == "" || len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	least := longestName
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(name, candidate)
		alike := distance <= (len(candidate)+4)/4 && distance < len(candidate) ||
			strings.HasPrefix(candidate, name) || strings.HasPrefix(name, candidate) || strings.HasSuffix(name, "_"+candidate)
		if alike && distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
