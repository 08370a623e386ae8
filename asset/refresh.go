package asset

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skein/skein/internal/platform/watch"
)

// Refresh builds the index again, reloads the files that have changed, and loads those that
// were missing. If a new version is faulty, it logs why and keeps the old. Call it between
// steps, from the goroutine that runs them.
func (s *Store) Refresh() {
	s.mu.Lock()
	if s.folder == nil || s.folder.dir == "" {
		s.mu.Unlock()
		return
	}
	s.folder.index = nil
	clear(s.resolved)
	s.index()
	files := slices.SortedFunc(maps.Values(s.loaded), func(a, b *File) int { return strings.Compare(a.path, b.path) })
	wanted := slices.Collect(maps.Keys(s.wanted))
	s.mu.Unlock()

	for _, f := range files {
		s.reload(f)
	}
	if err := s.fetch(wanted); err != nil {
		s.log.Error(err.Error())
	}
	s.mu.Lock()
	s.sweep()
	s.mu.Unlock()
	s.watchFolders()
	for _, refreshed := range s.refreshed {
		refreshed()
	}
}

func (s *Store) reload(old *File) {
	s.mu.Lock()
	path, _, found := s.locate(old.id)
	s.mu.Unlock()
	changed := path != old.path
	for name, seen := range old.stamps {
		changed = changed || s.folder.stamp(name) != seen
	}
	if !found || !changed { // a file that has gone may be on its way somewhere
		return
	}
	next, err := s.read(path, old.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		old.path, old.stamps = next.path, next.stamps
		s.log.Error(err.Error() + "; keeping the last good version")
		return
	}
	s.replace(old, next)
}

// OnRefresh adds a function to call at the end of each [Store.Refresh].
func (s *Store) OnRefresh(refreshed func()) { s.refreshed = append(s.refreshed, refreshed) }

// Watch makes [Store.Poll] follow the store's folder, until stop is called. An App with a
// window does both.
func (s *Store) Watch() (stop func(), err error) {
	if s.watcher, err = watch.New(); err != nil {
		return nil, err
	}
	s.watchFolders()
	return func() {
		s.watcher.Close()
		s.watcher = nil
	}, nil
}

// Watched reports whether someone may be editing the files, so that a fault in one should not
// end the run.
func (s *Store) Watched() bool { return s.watcher != nil }

func (s *Store) watchFolders() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watcher == nil || s.folder == nil || s.folder.dir == "" {
		return
	}
	for _, dir := range s.index().folders {
		if err := s.watcher.Add(filepath.Join(s.folder.dir, dir)); err != nil {
			s.warnOnce(err.Error())
			return
		}
	}
}

// Poll calls [Store.Refresh] if a watched folder has changed. Otherwise it allocates nothing.
func (s *Store) Poll() {
	if s.watcher != nil && s.watcher.Changed() {
		s.Refresh()
	}
}
