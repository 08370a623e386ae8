package simtest

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/skein/skein/asset"
)

// Folder is a store on a temporary folder, with its log.
type Folder struct {
	*asset.Store
	Dir string

	t   testing.TB
	mu  sync.Mutex // serialises writes to log
	log strings.Builder
}

// NewFolder returns a folder with some files, given as a name and then its contents.
func NewFolder(t testing.TB, files ...string) *Folder {
	f := Reopen(t, t.TempDir())
	for i := 0; i < len(files); i += 2 {
		f.Put(files[i], files[i+1])
	}
	return f
}

// Reopen returns a new store on a folder.
func Reopen(t testing.TB, dir string) *Folder {
	f := &Folder{Dir: dir, t: t}
	f.Store = asset.NewStore(slog.New(slog.NewTextHandler(f, nil)))
	Must(t, f.Open(dir))
	return f
}

// Write adds to the log.
func (f *Folder) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.Write(p)
}

// Logged checks that the log has had one message for each text since the last call, and no others.
func (f *Folder) Logged(want ...string) {
	f.t.Helper()
	log := strings.ReplaceAll(f.log.String(), `\"`, `"`)
	f.log.Reset()
	for _, text := range want {
		if !strings.Contains(log, text) {
			f.t.Errorf("the log lacks %q:\n%s", text, log)
		}
	}
	if strings.Count(log, "\n") != len(want) {
		f.t.Errorf("want %d messages, and the log is:\n%s", len(want), log)
	}
}

// Put writes a file.
func (f *Folder) Put(name, contents string) {
	name = filepath.Join(f.Dir, name)
	Must(f.t, os.MkdirAll(filepath.Dir(name), 0o700))
	Must(f.t, os.WriteFile(name, []byte(contents), 0o600))
}

// Text reads a file.
func (f *Folder) Text(name string) string {
	data, err := os.ReadFile(filepath.Join(f.Dir, name))
	Must(f.t, err)
	return string(data)
}

// Move renames a file, and its .meta.
func (f *Folder) Move(from, to string) {
	for _, suffix := range []string{"", ".meta"} {
		f.Put(to+suffix, f.Text(from+suffix))
		Must(f.t, os.Remove(filepath.Join(f.Dir, from+suffix)))
	}
}

// Files stands in for the surroundings of a model.
type Files struct {
	Contents map[string]string // by name
	Warnings []string
}

// Open returns a file.
func (f *Files) Open(name string) ([]byte, error) {
	if text, ok := f.Contents[name]; ok {
		return []byte(text), nil
	}
	return nil, os.ErrNotExist
}

// Warn notes a warning.
func (f *Files) Warn(message string) { f.Warnings = append(f.Warnings, message) }
