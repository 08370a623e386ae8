package asset

import (
	"maps"
	"slices"
	"strings"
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
