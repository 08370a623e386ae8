package asset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/platform/safefile"
)

const (
	metaSuffix  = ".meta"
	maxMetaSize = 1 << 16 // bytes
)

// A meta is the contents of a .meta file.
type meta struct {
	id   UUID
	path string // at the import, which tells an original from its copies
}

// readMeta reads the .meta file of the asset at a path.
func (f *folder) readMeta(path string) (m meta, err error) {
	data, _, err := f.read(path+metaSuffix, maxMetaSize)
	if err != nil {
		return m, err
	}
	r := jsonfile.NewReader(f.show(path+metaSuffix), data)
	versioned := false
	r.Object(func(key []byte) {
		switch string(key) {
		case "version":
			r.Version(1)
			versioned = true
		case "uuid":
			if err := m.id.UnmarshalText(r.Text()); err != nil {
				r.Fail("%w", err)
			}
		case "imported_as":
			m.path = string(r.Text())
		default:
			r.Unknown(key, "version", "uuid", "imported_as")
		}
	})
	if !versioned || m.id == (UUID{}) {
		r.Fail(`it needs a "version" and a "uuid"`)
	}
	return m, r.End()
}

// writeMeta gives the asset at a path a new UUID.
func (f *folder) writeMeta(path string) error {
	const layout = "{\n  \"version\": 1,\n  \"uuid\": \"%v\",\n  \"imported_as\": %s\n}\n"
	return safefile.Write(filepath.Join(f.dir, path+metaSuffix), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, layout, newUUID(), jsonfile.AppendText(nil, path))
		return err
	})
}

// Import gives files of the store's folder a .meta file each, unless they have one. With no
// paths it takes every file of a type that the store can read. A copy that shares its UUID
// with another file gets a new one. It returns the paths that got a UUID.
func (s *Store) Import(paths ...string) (imported []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.folder
	if f == nil || f.dir == "" {
		return nil, errors.New("the store has no folder to import into")
	}
	f.index = nil
	index := s.index()
	if paths == nil {
		for _, path := range index.paths {
			if reader := s.readerOf(path); reader != nil && (reader.sniff == nil || reader.sniff(f.head(path))) {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range paths {
		if _, ok := index.ids[path]; ok {
			continue
		}
		if _, unread := f.readMeta(path); unread != nil && !errors.Is(unread, fs.ErrNotExist) {
			err = errors.Join(err, fmt.Errorf("%w; mend it, or remove it to get a new UUID", unread))
			continue
		}
		if failure := f.writeMeta(path); failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		imported = append(imported, path)
	}
	f.index = nil
	clear(s.resolved)
	return imported, err
}
