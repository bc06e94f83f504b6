package wordfile

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/office"
)

// settleStrays is for text that one side added under a heading which the other removed with all its text. It would
// read as part of another section, so it either goes too or keeps its heading.
func (s *storyMerge) settleStrays(merged []*block) []*block {
	dropped, headings := map[*block]bool{}, map[*block]*block{}
	for _, adder := range []*outline{s.outlines.host, s.outlines.donor} {
		for _, part := range headedParts(adder.story.children) {
			strays := s.straysIn(part, adder)
			if len(strays) == 0 {
				continue
			}
			heading, isDonor := part[0], adder == s.outlines.donor
			texts := three[string]{base: heading.shown(), host: (&block{children: append([]*block{heading}, strays...)}).shown()}
			if isDonor {
				texts.host, texts.donor = "", texts.host
			}
			if s.takesDonor(office.BothEdited, heading.line, heading.String()+", text added to a deleted section", texts) == isDonor {
				headings[strays[0]] = heading
				continue
			}
			for _, each := range strays {
				dropped[each] = true
			}
		}
	}
	var settled []*block
	for _, each := range merged {
		if headings[each] != nil {
			settled = append(settled, headings[each])
		}
		if !dropped[each] {
			settled = append(settled, each)
		}
	}
	return settled
}

// headedParts returns each heading with the blocks up to the next one. It leaves out the last, since
// what is added at the end of a document often has nothing to do with the heading above it.
func headedParts(blocks []*block) (parts [][]*block) {
	start := -1
	for i, each := range blocks {
		if each.kind != paragraphBlock || !each.format.isHeading() || !content.HasWords(each.shown()) {
			continue
		} else if start >= 0 {
			parts = append(parts, blocks[start:i])
		}
		start = i
	}
	return parts
}

// straysIn returns what a side added to a part of which nothing else is left.
func (s *storyMerge) straysIn(part []*block, adder *outline) (strays []*block) {
	isLeft := func(unit *content.Unit) bool { return s.inResult[unit.ID] != 0 }
	for i, each := range part {
		unit := adder.items[adder.ids[each]].unit
		switch isOld := s.outlines.base.items[unit.ID].unit != nil; {
		case i == 0 && !isOld:
			return nil
		case strings.TrimSpace(each.shown()) == "":
		case isOld && (isLeft(unit) || slices.ContainsFunc(unit.Children, isLeft)):
			return nil
		case !isOld && isLeft(unit) && s.twins[unit.ID] == 0:
			strays = append(strays, each)
		}
	}
	return strays
}
