package archive_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/archive"
)

func TestLocatePrefersTheArchiveAndThenTheSourceFolder(t *testing.T) {
	program, err := os.Executable()
	simtest.Must(t, err)
	packed := strings.TrimSuffix(program, ".exe") + ".pack"
	sourceDir := t.TempDir()
	source := filepath.Join(sourceDir, "main.go")
	const trimmedSource = "example.com/game/main.go"
	t.Chdir(t.TempDir())

	simtest.Equal(t, "missing, in development", archive.Locate("assets", source), "assets")
	simtest.Equal(t, "missing, once shipped", archive.Locate("assets", trimmedSource), packed)

	simtest.Must(t, os.Mkdir("assets", 0o700))
	simtest.Equal(t, "in the working directory", archive.Locate("assets", trimmedSource), "assets")

	besideSource := filepath.Join(sourceDir, "assets")
	simtest.Must(t, os.Mkdir(besideSource, 0o700))
	simtest.Equal(t, "beside the source", archive.Locate("assets", source), besideSource)

	simtest.Must(t, os.WriteFile(packed, nil, 0o600))
	t.Cleanup(func() { simtest.Must(t, os.Remove(packed)) })
	simtest.Equal(t, "packed", archive.Locate("assets", source), packed)
	simtest.Equal(t, "with no folder", archive.Locate("", source), "")
}
