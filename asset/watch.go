package asset

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skein/skein/internal/platform/watch"
)

// maxLinks is how many symbolic links in a row are followed, as in Linux.
const maxLinks = 40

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

// watchFolders watches the indexed folders, and those that links lead into. A write through a link is reported only
// in the folder of its target.
func (s *Store) watchFolders() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watcher == nil || s.folder == nil || s.folder.dir == "" {
		return
	}
	var dirs []string
	for _, dir := range s.index().folders {
		dirs = append(dirs, filepath.Join(s.folder.dir, dir))
	}
	for _, link := range s.index().links {
		for _, target := range linkTargets(filepath.Join(s.folder.dir, link)) {
			s.folder.noteUse(target)
			dirs = append(dirs, filepath.Dir(target))
		}
	}
	warned := false // if the system is out of watches, all the rest fail too
	for _, dir := range dirs {
		if err := s.watcher.Add(dir); err != nil && !warned {
			s.warnOnce(err.Error())
			warned = true
		}
	}
}

// linkTargets returns each file on the way from a symbolic link to its end, which need not exist.
func linkTargets(link string) (targets []string) {
	for range maxLinks {
		target, err := os.Readlink(link)
		if err != nil {
			break
		}
		dir, name := filepath.Split(target)
		if !filepath.IsAbs(target) {
			// Join would cancel a ".." against a folder that may itself be a link.
			dir = filepath.Dir(link) + string(filepath.Separator) + dir
		}
		dir, err = filepath.EvalSymlinks(dir)
		if err != nil {
			break
		}
		link = filepath.Join(dir, name)
		targets = append(targets, link)
	}
	return targets
}

// Poll calls [Store.Refresh] if a watched folder has changed. Writes to a file that the store has never read, such as
// a log, do not count. While nothing changes, it allocates nothing.
func (s *Store) Poll() {
	if s.watcher != nil && slices.ContainsFunc(s.watcher.Changes(), s.isAffectedBy) {
		s.Refresh()
	}
}

func (s *Store) isAffectedBy(change watch.Change) bool {
	return !change.InPlace || s.folder.mayHaveUsed(change.Path)
}
