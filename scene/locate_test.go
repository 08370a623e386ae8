package scene_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/scene"
)

func TestAssetRootCountsWhereverItLies(t *testing.T) {
	long := wrap(`{"name": "` + strings.Repeat("x", 2<<20) + `"}`)
	f := simtest.NewFolder(t, "levels/a.json", strings.TrimSuffix(long, "}")+`, "asset_root": ".."}`)
	root, path, err := scene.Locate(filepath.Join(f.Dir, "levels", "a.json"), "")
	simtest.Must(t, err)
	simtest.Equal(t, "the root and the path", []string{root, path}, []string{f.Dir, "levels/a.json"})
}

func TestLocateLeavesNoFileOpen(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would close them
	f := simtest.NewFolder(t, "a.obj", "v 0 0 0", "b.json", "not JSON", "c.json", wrap(""))
	for _, name := range []string{"a.obj", "b.json", "c.json"} {
		_, _, err := scene.Locate(filepath.Join(f.Dir, name), "")
		simtest.Must(t, err)
	}
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Skip(err)
	}
	for _, descriptor := range open {
		if name, _ := os.Readlink("/proc/self/fd/" + descriptor.Name()); strings.HasPrefix(name, f.Dir) {
			t.Errorf("%s is open", name)
		}
	}
}
