package pack_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/pack"
)

func TestPackedGameRunsWithItsSourcesGone(t *testing.T) {
	if os.Getenv("SKEIN_PACK") == "" {
		t.Skip("it builds everything afresh; make packing runs it")
	}
	root, err := filepath.Abs("../../..")
	simtest.Must(t, err)
	sources, out := filepath.Join(t.TempDir(), "sources"), simtest.NewFolder(t, "notes.txt", "mine")
	simtest.Must(t, exec.CommandContext(t.Context(), "cp", "-R", root, sources).Run())
	run := func(command ...string) string {
		text, _ := exec.CommandContext(t.Context(), command[0], append(command[1:], "run", "dogfight", "--steps", "100", "--json")...).CombinedOutput()
		return string(text)
	}
	t.Chdir(root)
	want := regexp.MustCompile(`"state_hash":"\w+"`).FindString(run("go", "run", "./examples/dogfight"))
	t.Chdir(sources)
	config := pack.Config{Package: "./examples/dogfight", Output: out.Dir}
	written, err := pack.Pack(t.Context(), config)
	simtest.Must(t, err)
	archive := out.Text("dogfight.pack")

	simtest.Must(t, os.WriteFile("examples/dogfight/broken.go", []byte("package main\nvar _ = nothing"), 0o600))
	simtest.Must(t, os.Remove("examples/dogfight/assets/shot.wav"))
	_, err = pack.Pack(t.Context(), config)
	simtest.Fails(t, err, "broken.go:2")
	entries, _ := os.ReadDir(out.Dir)
	simtest.Equal(t, "files after a failure", len(entries), 3)
	simtest.Equal(t, "whether the archive is as it was", out.Text("dogfight.pack") == archive, true)

	t.Chdir(t.TempDir())
	simtest.Must(t, os.RemoveAll(sources))
	if got := run(written[0]); want == "" || !strings.Contains(got, want) || strings.Contains(got, "warning") {
		t.Errorf("want %s in: %.300s", want, got)
	}
	out.Put("dogfight.pack", archive[:1000]+"x"+archive[1001:])
	if got := run(written[0]); !strings.Contains(got, "dogfight.pack: the archive of assets is damaged") {
		t.Errorf("with a damaged archive: %.300s", got)
	}
}
