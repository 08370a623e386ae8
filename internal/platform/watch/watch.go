// Package watch says when anything in some folders has changed.
package watch

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// An editor saves in several steps, so a change counts once all has been quiet for this long.
const quiet = 50 * time.Millisecond

// Watcher watches folders, but not those within them.
type Watcher struct {
	inner *fsnotify.Watcher
	last  atomic.Pointer[time.Time] // nil if nothing has happened
	done  chan struct{}
}

// New returns a watcher, which the caller must close.
func New() (*Watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{inner: inner, done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for open := true; open; w.last.Store(new(time.Now())) {
			select {
			case _, open = <-inner.Events:
			case _, open = <-inner.Errors: // events were lost, which is a change too
			}
		}
	}()
	return w, nil
}

// Add watches one more folder.
func (w *Watcher) Add(dir string) error {
	if err := w.inner.Add(dir); err != nil {
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}

// Changed reports a change once. It allocates nothing.
func (w *Watcher) Changed() bool {
	last := w.last.Load()
	return last != nil && time.Since(*last) >= quiet && w.last.CompareAndSwap(last, nil)
}

// Close stops the watcher and waits for it.
func (w *Watcher) Close() {
	_ = w.inner.Close() // nothing was written
	<-w.done
}
