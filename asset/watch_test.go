package asset_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
)

// watchPoem loads a.txt, and returns a function that polls until that has some text, and calls meanwhile each time.
func watchPoem(t *testing.T, f *simtest.Folder) (await func(text string, meanwhile func())) {
	withPoems(f)
	ref, _ := load(t, f, "a.txt")
	stop, err := f.Watch()
	simtest.Must(t, err)
	t.Cleanup(stop)
	return func(text string, meanwhile func()) {
		t.Helper()
		poll := func() {
			meanwhile()
			time.Sleep(2 * time.Millisecond)
			f.Poll()
		}
		simtest.Until(t, text, poll, func() bool { return *poems.Get(f.Store, ref) == text })
	}
}

func TestFileThatIsStreamedIntoTheFolderNeitherStopsNorCausesReloading(t *testing.T) {
	t.Parallel()
	f := simtest.NewFolder(t, "a.txt", "one")
	stream, err := os.Create(filepath.Join(f.Dir, "run.csv"))
	simtest.Must(t, err)
	defer stream.Close()
	write := func() {
		_, err := stream.WriteString("1,2,3\n")
		simtest.Must(t, err)
	}
	await := watchPoem(t, f)
	refreshes := 0
	f.OnRefresh(func() { refreshes++ })
	write()
	for range 20 {
		time.Sleep(5 * time.Millisecond)
		f.Poll()
	}
	simtest.Equal(t, "refreshes", refreshes, 0)

	f.Put("a.txt", "three")
	await("three", write)
}

func TestSavingTheTargetOfALinkReloads(t *testing.T) {
	t.Parallel()
	f, outside := simtest.NewFolder(t), simtest.NewFolder(t, "far/poem", "one", "other/poem", "another")
	link := func(target, name string) {
		_ = os.Remove(name) // it need not exist
		if err := os.Symlink(target, name); err != nil {
			t.Skip(err)
		}
	}
	middle := filepath.Join(outside.Dir, "middle")
	link(filepath.Join("far", "poem"), middle)
	link(middle, filepath.Join(f.Dir, "a.txt"))
	await := watchPoem(t, f)

	outside.Put("far/poem", "in place")
	await("in place", func() {})
	outside.Put("far/poem.tmp", "by renaming")
	target := filepath.Join(outside.Dir, "far", "poem")
	simtest.Must(t, os.Rename(target+".tmp", target))
	await("by renaming", func() {})
	link(filepath.Join("other", "poem"), middle)
	await("another", func() {})
	outside.Put("other/poem", "the new target")
	await("the new target", func() {})
	f.Logged()
}
