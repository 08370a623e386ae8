package asset_test

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/dev/simtest"
)

var poemRef = reflect.TypeFor[asset.Ref[string]]()

// withPoems reads .txt files, in which "see X" needs the poem X and "with X" reads the file X.
func withPoems(f *simtest.Folder) (reads *atomic.Int32) {
	reads = new(atomic.Int32)
	poems.AddFormat(f.Store, asset.Format[string]{Extensions: []string{".txt"}, Read: func(file *asset.File) (_ *string, err error) {
		reads.Add(1)
		switch word, rest, _ := strings.Cut(string(file.Data), " "); word {
		case "see":
			_, err = file.Resolve(poemRef, rest)
		case "with":
			file.Data, err = file.Open(rest)
		case "bad":
			err = errors.New(file.Name + ": it does not scan")
		}
		return new(string(file.Data)), err
	}})
	return reads
}

func load(t *testing.T, f *simtest.Folder, text string) (asset.Ref[string], *asset.Handle) {
	t.Helper()
	ref, handle, err := poems.Load(f.Store, text)
	simtest.Must(t, err)
	return ref, handle
}

func TestFilesLoadOnceAndGoWithTheirLastHandle(t *testing.T) {
	f := simtest.NewFolder(t, "a.txt", "see b.txt", "b.txt", "see a.txt")
	reads, handles := withPoems(f), make([]*asset.Handle, 16)
	var group sync.WaitGroup
	for i := range handles {
		group.Go(func() { _, handles[i] = load(t, f, []string{"a.txt", `.\b.txt`}[i%2]) })
	}
	group.Wait()
	simtest.Equal(t, "reads", reads.Load(), 2)
	ref, extra := load(t, f, "a.txt")
	for _, h := range append([]*asset.Handle{extra, extra}, handles...) {
		simtest.Equal(t, "while it is held", *poems.Find(f.Store, ref), "see b.txt")
		h.Release()
	}
	simtest.Equal(t, "afterwards", poems.Find(f.Store, ref), nil)
	f.Logged()
}

func TestUUIDFollowsAMoveAndACopyIsNoticed(t *testing.T) {
	f := simtest.NewFolder(t, "ode.txt", "O!", "notes.md", "", ".git/x.txt", "")
	withPoems(f)
	imported, err := f.Import()
	simtest.Must(t, err)
	simtest.Equal(t, "imported", imported, []string{"ode.txt"})
	ref, _ := load(t, f, "ode.txt")
	stored := f.Spell(poemRef, ref.ID())

	f.Move("ode.txt", "old/über ode.txt")
	f.Put("old/über ode copy.txt", "other")
	f.Put("old/über ode copy.txt.meta", f.Text("old/über ode.txt.meta"))
	f = simtest.Reopen(t, f.Dir)
	withPoems(f)
	ref, _ = load(t, f, stored)
	simtest.Equal(t, "text", *poems.Get(f.Store, ref), "O!")
	f.Logged("copy.txt has the same UUID as")
	imported, err = f.Import()
	simtest.Must(t, err)
	simtest.Equal(t, "imported", imported, []string{"old/über ode copy.txt"})
}

func TestForeignMetaIsNeverOverwritten(t *testing.T) {
	f := simtest.NewFolder(t, "a.txt", "A", "a.txt.meta", "fileFormatVersion: 2\n", "b.txt", "B", "b.txt.meta", `{"version": 2}`)
	withPoems(f)
	_, err := f.Import()
	simtest.Fails(t, err, "a.txt.meta:1: there is fileFormatVersion where an object should be")
	simtest.Fails(t, err, "format version 2")
	simtest.Equal(t, "meta", f.Text("a.txt.meta"), "fileFormatVersion: 2\n")
}

func TestFilesCannotReachOutsideTheRoot(t *testing.T) {
	for _, path := range []string{"../../x", "/etc/x", `..\..\x`, `C:\x`} {
		f := simtest.NewFolder(t, "in/a.txt", "with "+path)
		withPoems(f)
		_, _, err := poems.Load(f.Store, "in/a.txt")
		simtest.Fails(t, err, "outside the asset root")
	}
}

func TestWatchedFilesReloadAndABadOneKeepsTheOld(t *testing.T) {
	f := simtest.NewFolder(t, "a.txt", "with words", "words", "one", "b.txt", "see new/late.txt")
	withPoems(f)
	ref, _ := load(t, f, "a.txt")
	load(t, f, "b.txt")
	f.Logged(`"new/late.txt" is missing`)
	stop, err := f.Watch()
	simtest.Must(t, err)
	defer stop()
	poll := func() {
		time.Sleep(5 * time.Millisecond)
		f.Poll()
	}
	f.Put("words", "three")
	simtest.Until(t, "the change", poll, func() bool { return *poems.Get(f.Store, ref) == "three" })
	late, _ := f.Resolve(poemRef, "new/late.txt")
	f.Put("new/late.txt", "here")
	simtest.Until(t, "the new file", poll, func() bool { return poems.Find(f.Store, asset.RefTo[string](late)) != nil })

	f.Put("a.txt", "bad")
	f.Refresh()
	f.Refresh()
	f.Logged("it does not scan; keeping the last good version")
	simtest.Equal(t, "text", *poems.Get(f.Store, ref), "three")
}

func FuzzMeta(f *testing.F) {
	f.Add(`{"version": 1, "uuid": "59cdf2aa-ad01-8c3e-8639-9a27f992be45", "imported_as": "a.txt"}`)
	f.Fuzz(func(t *testing.T, meta string) {
		folder := simtest.NewFolder(t, "a.txt", "A", "a.txt.meta", meta)
		withPoems(folder)
		ref, _ := load(t, folder, "a.txt")
		simtest.Equal(t, "text", *poems.Get(folder.Store, ref), "A")
	})
}
