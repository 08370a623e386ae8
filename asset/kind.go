package asset

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/skein/skein/internal/private"
)

// KindConfig describes a [Kind].
type KindConfig[T any] struct {
	Name string // such as "mesh"; the UUIDs of named assets depend on it

	// Prepare, if set, checks a value and completes it before it enters a store.
	Prepare func(value *T) error

	// Builtin, if set, makes the assets that every store has, by name. The one named
	// "missing" stands in for any that cannot be found, and the one named "" for none.
	Builtin func() map[string]*T
}

// Kind is one type of asset. Keep it in a package-level variable.
type Kind[T any] struct {
	kindPart

	options private.AssetKind
	config  KindConfig[T]
	builtin func() map[string]*T
}

// NewKind returns a kind.
func NewKind[T any](config KindConfig[T]) *Kind[T] {
	k := &Kind[T]{config: config}
	k.kindPart = private.Share(&k.options)
	k.builtin = sync.OnceValue(func() (all map[string]*T) {
		if config.Builtin != nil {
			all = config.Builtin()
		}
		for name, value := range all {
			if err := k.prepare(name, value); err != nil {
				panic("asset: " + err.Error())
			}
		}
		return all
	})
	return k
}

func (k *Kind[T]) prepare(name string, value *T) error {
	if k.config.Prepare != nil {
		if err := k.config.Prepare(value); err != nil {
			return fmt.Errorf("the %s %q: %w", k.config.Name, name, err)
		}
	}
	return nil
}

// Register tells a store of the kind and its built-in assets, so that files can refer to
// them. The other methods do so too.
func (k *Kind[T]) Register(s *Store) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kinds[reflect.TypeFor[Ref[T]]()] != "" {
		return
	}
	s.kinds[reflect.TypeFor[Ref[T]]()] = k.config.Name
	s.labelKinds[k.config.Name] = k.options.Labels
	for name, value := range k.builtin() {
		if name != "" {
			s.put(k.Named(name).number, &entry{k.config.Name, name, value})
		}
	}
}

// Named returns the reference that goes with a name, in every store and every run.
func (k *Kind[T]) Named(name string) Ref[T] {
	if name == "" {
		return Ref[T]{}
	}
	if k.options.Labels {
		return RefTo[T](label(k.config.Name, name))
	}
	return RefTo[T](derive(k.config.Name, name))
}

// Add puts a value that the program has made into a store, in place of any of that name.
// The value must not be changed afterwards.
func (k *Kind[T]) Add(s *Store, name string, value *T) (Ref[T], error) {
	if name == "" {
		return Ref[T]{}, fmt.Errorf("a %s needs a name", k.config.Name)
	}
	if err := k.prepare(name, value); err != nil {
		return Ref[T]{}, err
	}
	k.Register(s)
	s.mu.Lock()
	defer s.mu.Unlock()
	ref := k.Named(name)
	delete(s.resolved, spelt{k.config.Name, name})
	s.spellings[ref.ID()] = name
	s.put(ref.number, &entry{k.config.Name, name, value})
	return ref, nil
}

// MustAdd is like [Kind.Add] for a value that is written out in the program, and so
// panics if it is faulty.
func (k *Kind[T]) MustAdd(s *Store, name string, value *T) Ref[T] {
	ref, err := k.Add(s, name, value)
	if err != nil {
		panic("asset: " + err.Error())
	}
	return ref
}

// Remove takes what [Kind.Add] has put in a store out again.
func (k *Kind[T]) Remove(s *Store, ref Ref[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ref.number != 0 && s.find(ref.number) != nil {
		s.put(ref.number, nil)
	}
}

// Find returns an asset, or nil if the store lacks it. Do not modify the value.
func (k *Kind[T]) Find(s *Store, ref Ref[T]) *T {
	if ref.number == 0 {
		return k.builtin()[""]
	}
	e := s.find(ref.number)
	if e == nil {
		k.Register(s)
		if e = s.find(ref.number); e == nil {
			return nil
		}
	}
	value, _ := e.value.(*T)
	return value
}

// Get is like [Kind.Find], but for a missing asset it warns once and returns the kind's
// placeholder, if that has one.
func (k *Kind[T]) Get(s *Store, ref Ref[T]) *T {
	value := k.Find(s, ref)
	if value == nil && ref.number != 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.missing(k.config.Name, ref.number)
		return k.builtin()["missing"]
	}
	return value
}
