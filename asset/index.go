package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const maxIndexed = 200_000

// A family is what the UUIDs of a file and of its parts share.
type family [12]byte

func (id UUID) family() family { return family(id[:12]) }

// An index says which file has which UUID.
type index struct {
	paths   []string
	folders []string
	links   []string          // the files that are symbolic links
	ids     map[string]UUID   // of the files that have a usable .meta
	files   map[family]string // by those, and by the UUIDs that all paths give
}

func newIndex() *index { return &index{ids: map[string]UUID{}, files: map[family]string{}} }

func pathID(path string) UUID { return derive("file", path) }

func (x *index) add(path string) {
	x.paths, x.files[pathID(path).family()] = append(x.paths, path), path
}

func (x *index) assign(path string, id UUID) { x.ids[path], x.files[id.family()] = id, path }

// find returns the file that an asset is, or is part of, and that file's UUID.
func (x *index) find(id UUID) (path string, file UUID, ok bool) {
	if path, ok = x.files[id.family()]; !ok {
		return "", file, false
	}
	if file = x.ids[path]; file.family() != id.family() {
		file = pathID(path)
	}
	return path, file, true
}

// index builds the index if need be. The caller holds the lock.
func (s *Store) index() *index {
	if s.folder == nil {
		return newIndex()
	}
	if s.folder.index == nil {
		s.folder.index = s.scan(s.folder)
	}
	return s.folder.index
}

func (s *Store) scan(f *folder) *index {
	x, described, seen := newIndex(), map[string]bool{}, 0
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		entries, err := fs.ReadDir(f.FS, dir)
		if x.folders = append(x.folders, dir); err != nil {
			s.warnOnce(fmt.Sprintf("cannot list %s: %v", f.show(dir), errors.Unwrap(err)))
		}
		for _, entry := range entries {
			name, isDir := path.Join(dir, entry.Name()), entry.IsDir()
			if entry.Type()&fs.ModeSymlink != 0 {
				info, err := fs.Stat(f.FS, name)
				isDir = err == nil && info.IsDir()
				if !isDir {
					x.links = append(x.links, name)
				}
			}
			switch seen++; {
			case seen > maxIndexed || depth > 32:
				s.warnOnce(fmt.Sprintf("%s has over %d files or is over 32 folders deep, so some are not indexed; name a narrower root with --assets", f.name, maxIndexed))
				return
			case strings.HasPrefix(entry.Name(), "."):
			case isDir:
				walk(name, depth+1)
			case strings.HasSuffix(name, metaSuffix):
				described[strings.TrimSuffix(name, metaSuffix)] = true
			default:
				x.add(name)
			}
		}
	}
	walk(".", 0)
	s.readMetas(f, x, described)
	return x
}

func (s *Store) readMetas(f *folder, x *index, described map[string]bool) {
	type claim struct {
		meta
		file string
	}
	var claims []claim
	for _, path := range x.paths {
		if !described[path] {
			continue
		}
		if m, err := f.readMeta(path); err != nil {
			s.warnOnce(err.Error() + "; so " + f.show(path) + " has no UUID")
		} else {
			claims = append(claims, claim{m, path})
		}
	}
	// Of several files with one UUID, it goes to the one that has not moved, or else to the
	// one with the shortest name, as copies get longer ones.
	rank := func(c claim) int {
		if c.path == c.file {
			return 0
		}
		return len(c.file)
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(rank(a), rank(b)) })
	for _, c := range claims {
		if first, taken := x.files[c.id.family()]; taken {
			s.warnOnce(fmt.Sprintf("%s has the same UUID as %s, which keeps it; skein asset import gives the copy a new one", f.show(c.file), f.show(first)))
		} else {
			x.assign(c.file, c.id)
		}
	}
}

// Entry is one file of a store.
type Entry struct {
	Path     string // from the root, with slashes
	Kind     string // of what it holds; empty if the store cannot read it
	ID       UUID
	Imported bool // its UUID comes from a .meta file, and not from its path
}

// Files lists the files of the store's folder.
func (s *Store) Files() (entries []Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := s.index()
	for _, path := range x.paths {
		id, imported := x.ids[path]
		entry := Entry{Path: path, ID: cmp.Or(id, pathID(path)), Imported: imported}
		if r := s.readerOf(path); r != nil {
			entry.Kind = r.kind
		}
		entries = append(entries, entry)
	}
	return entries
}
