package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

type content = worktree.Content

const regular, executable = worktree.Regular, worktree.Executable

func file(text string) content   { return worktree.Describe([]byte(text), regular) }
func script(text string) content { return worktree.Describe([]byte(text), executable) }
func link(target string) content { return worktree.Describe([]byte(target), worktree.Symlink) }

func pointer(text string) content {
	c := file(text)
	c.Pointer = true
	return c
}

func entry(base, head, disk content) state.Entry {
	return state.Entry{Path: "d/f", SyncState: state.SyncState{Base: state.Blob{Content: base}}, Head: state.Blob{Content: head}, Disk: worktree.File{Content: disk}}
}

func conflict(reason, mine string) Decision {
	return Decision{Action: Conflict, Reason: reason, Mine: mine}
}

func TestUpdate(t *testing.T) {
	var none content
	a, b, c := file("a"), file("b"), file("c")
	folder := content{Mode: worktree.Obstacle}
	huge := file("huge")
	huge.Size = snapshot.MaxFileSize + 1
	for _, test := range []struct {
		name             string
		base, head, disk content
		blocker          string
		want             Decision
	}{
		{"they added", none, a, none, "", Decision{Action: WriteHead, Mode: regular}},
		{"they edited", a, b, a, "", Decision{Action: WriteHead, Mode: regular}},
		{"they deleted", a, none, a, "", Decision{Action: Delete}},
		{"they made it executable", a, script("a"), a, "", Decision{Action: KeepBytes, Mode: executable}},
		{"they made it a link with the same bytes", a, link("a"), a, "", Decision{Action: WriteHead, Mode: worktree.Symlink}},

		{"both deleted", a, none, none, "", Decision{Action: Keep}},
		{"both made the same edit", a, b, b, "", Decision{Action: KeepBytes, Mode: regular}},
		{"both added the same file", none, a, a, "", Decision{Action: KeepBytes, Mode: regular}},
		{"both edited", a, b, c, "", Decision{Action: CompareTexts}},
		{"both added", none, b, c, "", Decision{Action: CompareTexts}},
		{"their edit and my executable bit", a, b, script("a"), "", Decision{Action: WriteHead, Mode: executable}},
		{"their executable bit and my edit", a, script("a"), b, "", Decision{Action: KeepBytes, Mode: executable}},
		{"their link and my executable bit", a, link("b"), script("a"), "", Decision{Action: WriteHead, Mode: worktree.Symlink}},

		{"their edit and my deletion", a, b, none, "", conflict(EditDelete, "")},
		{"their deletion and my edit", a, none, b, "", conflict(EditDelete, "d/f")},
		{"their deletion and my executable bit", a, none, script("a"), "", conflict(EditDelete, "d/f")},
		{"their deletion and my folder", a, none, folder, "d/f", Decision{Action: Keep}},
		{"their file and my folder", none, a, folder, "d/f", conflict(FileFolder, "d/f")},
		{"their folder and my file", none, a, none, "d", conflict(FileFolder, "d")},
		{"both changed a link", link("a"), link("b"), link("c"), "", conflict(Binary, "d/f")},
		{"both edited, and mine is too large to merge", a, b, huge, "", conflict(Binary, "d/f")},

		{"they edited a large file that I never downloaded", pointer("a"), pointer("b"), pointer("a"), "", Decision{Action: WriteHead, Mode: regular}},
		{"they edited a large file that I downloaded", pointer("a"), pointer("b"), a, "", Decision{Action: WriteHead, Mode: regular}},
		{"they deleted a large file that I downloaded", pointer("a"), none, a, "", Decision{Action: Delete}},
		{"both edited a large file", pointer("a"), pointer("b"), c, "", conflict(Binary, "d/f")},
		{"they moved it to LFS", a, pointer("a"), a, "", Decision{Action: KeepBytes, Mode: regular}},
		{"they moved it to LFS and I edited", a, pointer("a"), b, "", Decision{Action: Keep}},
		{"they moved it out of LFS and I have the pointer", pointer("a"), a, pointer("a"), "", Decision{Action: WriteHead, Mode: regular}},
	} {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, Update(entry(test.base, test.head, test.disk), test.blocker))
		})
	}
}

// Over every combination of a few contents, bytes that only the working file has are never
// deleted or overwritten with the head, and a file that the user deleted never comes back.
func TestUpdateNeverDropsALocalEdit(t *testing.T) {
	contents := []content{{}}
	for _, text := range []string{"a", "b", "c"} {
		contents = append(contents, file(text), script(text), link(text), pointer(text))
	}
	for _, base := range contents {
		for _, head := range contents {
			for _, disk := range contents {
				action := Update(entry(base, head, disk), "").Action
				if !disk.SameBytes(base) && !disk.SameBytes(head) {
					assert.NotContains(t, []Action{Delete, WriteHead}, action, "base %v, head %v, disk %v", base, head, disk)
				}
			}
		}
	}
}

func TestMerge(t *testing.T) {
	markers := func(reason, text string) Decision {
		return Decision{Action: WriteMarkers, Mode: regular, Reason: reason, Content: []byte(text)}
	}
	clean := func(action Action, text string) Decision {
		return Decision{Action: action, Mode: regular, Content: []byte(text)}
	}
	const bothSides = "<<<<<<< mine\nmine\n=======\ntheirs\n>>>>>>> theirs\n"
	for _, test := range []struct {
		name string
		// An empty base means that both sides added the file.
		base, head, disk               string
		keepBoth, mayOverlap, noAuthor bool
		want                           Decision
	}{
		{name: "different lines", base: "1\n2\n3\n", head: "one\n2\n3\n", disk: "1\n2\nthree\n", want: clean(WriteMerged, "one\n2\nthree\n")},
		{name: "mine already has theirs", base: "1\n2\n3\n", head: "one\n2\n3\n", disk: "one\n2\nthree\n", want: clean(KeepBytes, "one\n2\nthree\n")},
		{name: "the same line", base: "old\n", head: "theirs\n", disk: "mine\n", want: markers(BothEdited, bothSides)},
		{name: "appends to a log", base: "1\n", head: "1\ntheirs\n", disk: "1\nmine\n", keepBoth: true, want: Decision{Action: WriteMerged, Mode: regular, Content: []byte("1\ntheirs\nmine\n"), KeptBoth: true}},
		{name: "appends that may overlap", base: "1\n", head: "1\ntheirs\n", disk: "1\nmine\n", keepBoth: true, mayOverlap: true, want: markers(BothEdited, "1\n"+bothSides)},
		{name: "binary", base: "\x00a", head: "\x00b", disk: "\x00c", want: conflict(Binary, "d/f")},
		{name: "both added", head: "theirs\n", disk: "mine\n", keepBoth: true, want: markers(BothAdded, bothSides)},
		{name: "both added, and mine is empty", head: "theirs\n", want: clean(WriteMerged, "theirs\n")},
		{name: "both added, and mine is binary", head: "theirs\n", disk: "\x00", want: conflict(Binary, "d/f")},
		{name: "mine was there before the checkout", head: "theirs\n", disk: "mine\n", noAuthor: true, want: conflict(Exists, "d/f")},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := entry(content{}, file(test.head), file(test.disk))
			texts := &Texts{Head: []byte(test.head), Disk: []byte(test.disk)}
			if test.base != "" {
				e.Base.Content = file(test.base)
				texts.Base = []byte(test.base)
			}
			if !test.noAuthor {
				e.By = &snapshot.Author{User: "mira", Version: 3}
			}
			e.MayOverlap = test.mayOverlap
			var keepBoth []string
			if test.keepBoth {
				keepBoth = []string{"*"}
			}
			assert.Equal(t, test.want, Merge(e, texts, keepBoth))
		})
	}
	assert.Equal(t, conflict(Binary, "d/f"), Merge(entry(file("a"), file("b"), file("c")), nil, nil), "texts that could not be read")
}

func TestWhichLargeFilesAreDownloadedAfterAnUpdate(t *testing.T) {
	downloaded := entry(pointer("a"), pointer("b"), file("a"))
	assert.True(t, AfterWriteHead(downloaded, file("a"), false).WantsContent)
	onlyPointer := entry(pointer("a"), pointer("b"), pointer("a"))
	assert.False(t, AfterWriteHead(onlyPointer, pointer("a"), false).WantsContent)
	assert.True(t, AfterWriteHead(onlyPointer, pointer("a"), true).WantsContent)

	sameContent := entry(pointer("a"), pointer("b"), file("b"))
	assert.Equal(t, state.SyncState{Base: sameContent.Head, HadContent: true}, AfterKeep(sameContent, true))
	samePointer := entry(pointer("a"), pointer("b"), pointer("b"))
	assert.Equal(t, state.SyncState{Base: samePointer.Head, WantsContent: true}, AfterKeep(samePointer, true))

	assert.True(t, AfterConflict(downloaded, state.Conflict{}).WantsContent)
	downloaded.Head.Size = MaxConflictDownload + 1
	assert.False(t, AfterConflict(downloaded, state.Conflict{}).WantsContent)
}
