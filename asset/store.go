package asset

import (
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
)

// Store keeps assets in memory. Any goroutine may use it, and reading takes no lock.
type Store struct {
	log        *slog.Logger
	slots      atomic.Pointer[[]atomic.Pointer[entry]] // by the number of a reference
	generation atomic.Uint64

	mu     sync.Mutex
	kinds  map[reflect.Type]anyKind
	warned map[uint32]bool
}

type entry struct {
	name  string
	value any // a pointer to the type of its kind
}

// NewStore returns an empty store that warns in a log, or if that is nil in the default one.
func NewStore(log *slog.Logger) *Store {
	if log == nil {
		log = slog.Default()
	}
	s := &Store{log: log, kinds: map[reflect.Type]anyKind{}, warned: map[uint32]bool{}}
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

func (s *Store) warnMissing(kind string, number uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.warned[number] {
		s.warned[number] = true
		s.log.Warn("the " + kind + " " + idOf(number).String() + " is missing, so a placeholder stands in for it")
	}
}
