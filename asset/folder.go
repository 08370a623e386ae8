package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/skein/skein/internal/format/archive"
)

const maxFileSize = 2 << 30

// A folder is where a store's files are: a directory or a pack.
type folder struct {
	fs.FS
	dir   string // empty for a pack
	name  string // for messages
	index *index // nil until it is needed

	// used is the set of the files that reading has been tried on. It holds only their last names, in lower case, as
	// links and file systems give one file many paths.
	used   map[string]bool
	usedMu sync.Mutex
}

func usedKey(path string) string { return strings.ToLower(filepath.Base(path)) }

func (f *folder) noteUse(path string) {
	f.usedMu.Lock()
	defer f.usedMu.Unlock()
	f.used[usedKey(path)] = true
}

func (f *folder) mayHaveUsed(path string) bool {
	f.usedMu.Lock()
	defer f.usedMu.Unlock()
	return f.used[usedKey(path)]
}

// A stamp tells whether a file has changed. That of a missing file is zero.
type stamp struct {
	size     int64
	modified time.Time
}

// Open gives the store its files, once: a folder, or an archive from skein pack.
func (s *Store) Open(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return fmt.Errorf("cannot open the assets in %s: %w", name, errors.Unwrap(err))
	}
	f := &folder{FS: os.DirFS(name), dir: name, name: name}
	if !info.IsDir() {
		pack, err := archive.Open(name)
		if err != nil {
			return err
		}
		f = &folder{FS: pack, name: name, index: newIndex()}
		for _, e := range pack.Entries {
			if f.index.add(e.Path); e.ID != (UUID{}) {
				f.index.assign(e.Path, e.ID)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folder != nil {
		return fmt.Errorf("cannot open the assets in %s, as those in %s are open", name, s.folder.name)
	}
	f.used = map[string]bool{}
	s.folder = f
	return nil
}

// Root returns what was given to [Store.Open], which is empty before that.
func (s *Store) Root() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.folder, new(folder)).name
}

func (f *folder) show(path string) string { return filepath.Join(f.name, path) }

// within returns a path that starts from a directory as one that starts from the root.
func within(dir, name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	joined := path.Join(dir, name)
	if !fs.ValidPath(joined) || path.IsAbs(name) || len(name) > 1 && name[1] == ':' {
		return "", fmt.Errorf("the path %.200q is outside the asset root; move the file in, or name a wider root with --assets", name)
	}
	return joined, nil
}

func (f *folder) stamp(path string) stamp {
	if info, err := fs.Stat(f.FS, path); err == nil {
		return stamp{info.Size(), info.ModTime()}
	}
	return stamp{}
}

func (f *folder) read(path string, limit int64) (data []byte, seen stamp, err error) {
	f.noteUse(path)
	info, err := fs.Stat(f.FS, path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a plain file")
	case info.Size() > limit:
		err = fmt.Errorf("it takes %d bytes, over the limit of %d", info.Size(), limit)
	default:
		seen = stamp{info.Size(), info.ModTime()}
		data, err = fs.ReadFile(f.FS, path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", f.show(path), err)
	}
	return data, seen, err
}

// head returns the start of a file, or nothing.
func (f *folder) head(path string) []byte {
	file, err := f.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4096))
	return head
}
