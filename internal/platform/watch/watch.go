// Package watch says which files in some folders have changed.
package watch

import (
	"fmt"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// An editor saves in several steps, so a change counts once its file has been quiet for this long.
	quiet = 50 * time.Millisecond

	// A file that is never quiet counts after this long.
	longestWait = 2 * time.Second

	// Reports are at least this far apart, so that a stream of new files does not cause work in every frame.
	reportInterval = 200 * time.Millisecond

	// Past this many files that nobody has asked about, further changes count as lost events.
	maxPending = 10_000
)

// Change is what has happened to one file.
type Change struct {
	Path string // empty if events were lost, so that anything may have changed

	// InPlace is true if only its contents or attributes have changed, and it has not come, gone or moved.
	InPlace bool
}

type pendingChange struct {
	first, last time.Time
	inPlace     bool
}

// Watcher watches folders, but not those within them.
type Watcher struct {
	inner *fsnotify.Watcher
	done  chan struct{}

	mu         sync.Mutex
	pending    map[string]pendingChange // by path
	lastReport time.Time
}

// New returns a watcher, which the caller must close.
func New() (*Watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{inner: inner, done: make(chan struct{}), pending: map[string]pendingChange{}}
	go w.listen()
	return w, nil
}

func (w *Watcher) listen() {
	defer close(w.done)
	for open := true; open; {
		var event fsnotify.Event
		select {
		case event, open = <-w.inner.Events:
			w.note(event.Name, !event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename))
		case _, open = <-w.inner.Errors:
			w.note("", false)
		}
	}
}

func (w *Watcher) note(path string, inPlace bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) >= maxPending {
		path, inPlace = "", false
	}
	now := time.Now()
	change, known := w.pending[path]
	if !known {
		change = pendingChange{first: now, inPlace: true}
	}
	change.last = now
	change.inPlace = change.inPlace && inPlace
	w.pending[path] = change
}

// Add watches one more folder.
func (w *Watcher) Add(dir string) error {
	if err := w.inner.Add(dir); err != nil {
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}

// Changes reports each change once, in no order. If there are none, it allocates nothing.
func (w *Watcher) Changes() (changes []Change) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) == 0 || time.Since(w.lastReport) < reportInterval {
		return nil
	}
	now := time.Now()
	for path, change := range w.pending {
		if now.Sub(change.last) >= quiet || now.Sub(change.first) >= longestWait {
			changes = append(changes, Change{Path: path, InPlace: change.inPlace})
			delete(w.pending, path)
			w.lastReport = now
		}
	}
	return changes
}

// Close stops the watcher and waits for it.
func (w *Watcher) Close() {
	_ = w.inner.Close() // nothing was written
	<-w.done
}
