package asset

import (
	"fmt"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/skein/skein/internal/platform/watch"
	"github.com/skein/skein/internal/private"
)

// Store keeps assets in memory. Any goroutine may use it, and reading takes no lock.
type Store struct {
	storePart

	log        *slog.Logger
	slots      atomic.Pointer[[]atomic.Pointer[entry]] // by the number of a reference
	generation atomic.Uint64

	mu        sync.Mutex
	kinds     map[reflect.Type]string // by the type of their references
	readers   map[string]*reader      // by extension
	folder    *folder
	loaded    map[family]*File
	wanted    map[UUID]int // by how many handles
	resolved  map[spelt]UUID
	spellings map[UUID]string
	paths     map[family]string // that Resolve has been given
	warned    map[uint32]bool
	said      map[string]bool

	labelKinds map[string]bool // by name: whether a kind has private.AssetKind.Labels

	flights   singleflight.Group
	watcher   *watch.Watcher
	refreshed []func()
}

type entry struct {
	kind  string
	name  string // empty if it came from a file
	value any    // a pointer to the type of its kind
}

// NewStore returns an empty store that warns in a log, or if that is nil in the default one.
func NewStore(log *slog.Logger) *Store {
	if log == nil {
		log = slog.Default()
	}
	s := &Store{
		log: log, kinds: map[reflect.Type]string{}, readers: map[string]*reader{}, loaded: map[family]*File{}, wanted: map[UUID]int{},
		resolved: map[spelt]UUID{}, spellings: map[UUID]string{}, paths: map[family]string{}, warned: map[uint32]bool{}, said: map[string]bool{},
		labelKinds: map[string]bool{},
	}
	s.storePart = private.Share((*sharedStore)(s))
	s.slots.Store(new([]atomic.Pointer[entry]))
	return s
}

// Log returns the log that the store warns in.
func (s *Store) Log() *slog.Logger { return s.log }

// Generation returns a number that grows whenever an asset is added, replaced or removed.
func (s *Store) Generation() uint64 { return s.generation.Load() }

func (s *Store) find(number uint32) *entry {
	if slots := *s.slots.Load(); int(number) < len(slots) {
		return slots[number].Load()
	}
	return nil
}

// put sets or, given nil, empties a slot. The caller holds the lock.
func (s *Store) put(number uint32, e *entry) {
	slots := *s.slots.Load()
	if int(number) >= len(slots) {
		grown := make([]atomic.Pointer[entry], 2*number)
		for i := range slots {
			grown[i].Store(slots[i].Load())
		}
		slots = grown
		s.slots.Store(&grown)
	}
	slots[number].Store(e)
	delete(s.warned, number)
	s.generation.Add(1)
}

// missing warns of an asset once. The caller holds the lock, as for warnOnce.
func (s *Store) missing(kind string, number uint32) {
	if s.warned[number] {
		return
	}
	s.warned[number] = true
	state := "is missing"
	if _, _, found := s.locate(idOf(number)); found && s.loaded[idOf(number).family()] == nil {
		state = "was never loaded"
	}
	s.log.Warn(fmt.Sprintf("the %s %q %s, so a placeholder stands in for it", kind, s.describe(kind, idOf(number), true), state))
}

func (s *Store) warnOnce(message string) {
	if !s.said[message] {
		s.said[message] = true
		s.log.Warn(message)
	}
}
