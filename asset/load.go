package asset

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Handle keeps some assets loaded, along with all that they need.
type Handle struct {
	store *Store
	ids   []UUID
}

// Load reads the files that hold some assets and all that those need, in parallel, and
// returns once they are in the store. Each is read once, however many goroutines ask for it.
// An asset that is missing gets a warning; one that is faulty is an error.
func (s *Store) Load(ids ...UUID) (*Handle, error) {
	h := &Handle{s, slices.Clone(ids)}
	s.mu.Lock()
	for _, id := range ids {
		s.wanted[id]++
	}
	s.mu.Unlock()
	if err := s.fetch(ids); err != nil {
		h.Release()
		return nil, err
	}
	return h, nil
}

// Load is [Store.Load] for one asset that must exist, named as [Store.Resolve] takes it.
func (k *Kind[T]) Load(s *Store, text string) (Ref[T], *Handle, error) {
	k.Register(s)
	id, err := s.Resolve(reflect.TypeFor[Ref[T]](), text)
	s.mu.Lock()
	_, _, found := s.locate(id)
	s.mu.Unlock()
	if err == nil && !found && k.Find(s, RefTo[T](id)) == nil {
		err = fmt.Errorf("there is no %s %q in %s", k.config.Name, text, cmp.Or(s.Root(), "the store, which has no folder"))
	}
	if err != nil {
		return Ref[T]{}, nil, err
	}
	h, err := s.Load(id)
	return RefTo[T](id), h, err
}

// Release gives the handle up, and unloads what no other needs. A second call does nothing,
// and so does one on a nil handle.
func (h *Handle) Release() {
	if h == nil {
		return
	}
	s := h.store
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range h.ids {
		if s.wanted[id]--; s.wanted[id] == 0 {
			delete(s.wanted, id)
		}
	}
	h.ids = nil
	s.sweep()
}

// sweep goes from the handles down, so files that need each other are freed too.
func (s *Store) sweep() {
	live := map[family]bool{}
	for todo := slices.Collect(maps.Keys(s.wanted)); len(todo) > 0; todo = todo[1:] {
		if f := s.loaded[todo[0].family()]; f != nil && !live[f.id.family()] {
			live[f.id.family()], todo = true, append(todo, f.needs...)
		}
	}
	for key, f := range s.loaded {
		if !live[key] {
			s.replace(f, nil)
		}
	}
}

// replace swaps two versions of a file, either of which may be nil.
func (s *Store) replace(old, next *File) {
	if next != nil {
		s.loaded[next.id.family()] = next
		for id, e := range next.values {
			s.put(numberOf(id), e)
		}
	} else {
		delete(s.loaded, old.id.family())
	}
	for id := range cmp.Or(old, new(File)).values {
		if next == nil || next.values[id] == nil {
			s.put(numberOf(id), nil)
		}
	}
}

// fetch loads in waves, as a file's needs are known only once it has been read.
func (s *Store) fetch(ids []UUID) (failure error) {
	seen := map[family]bool{}
	for len(ids) > 0 {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		needs, errs := make([][]UUID, len(ids)), make([]error, len(ids))
		for i, id := range ids {
			if id != (UUID{}) && !seen[id.family()] {
				seen[id.family()] = true
				group.Go(func() error {
					needs[i], errs[i] = s.fetchOne(id)
					return nil
				})
			}
		}
		_ = group.Wait() // the first error in the order of the assets is the same in every run
		ids, failure = slices.Concat(needs...), cmp.Or(failure, cmp.Or(errs...))
	}
	return failure
}

func (s *Store) fetchOne(id UUID) (needs []UUID, err error) {
	if _, isLabel := labelName(id); isLabel {
		return nil, nil
	}
	key := id.family()
	result, err, _ := s.flights.Do(string(key[:]), func() (any, error) {
		s.mu.Lock()
		f := s.loaded[key]
		path, own, found := "", id, false
		if f == nil {
			if path, own, found = s.locate(id); !found && s.find(numberOf(id)) == nil {
				s.missing("asset", numberOf(id))
			}
		}
		s.mu.Unlock()
		if !found {
			return f, nil
		}
		f, err := s.read(path, own)
		if err == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.replace(nil, f)
		}
		return f, err
	})
	if f, _ := result.(*File); f != nil && err == nil {
		needs = f.needs
	}
	return needs, err //nolint:wrapcheck // it is our own
}

func (s *Store) read(path string, id UUID) (f *File, err error) {
	s.mu.Lock()
	r := s.readerOf(path)
	s.mu.Unlock()
	f = &File{Name: s.folder.show(path), store: s, id: id, path: path, values: map[UUID]*entry{}, stamps: map[string]stamp{}}
	if r == nil {
		return f, fmt.Errorf("%s is no file that this program reads", f.Name)
	}
	if f.Data, f.stamps[path], err = s.folder.read(path, maxFileSize); err == nil {
		err = r.read(f)
	}
	f.Data = nil
	return f, err
}

func (f *File) appendSources(paths []string) []string {
	for path, seen := range f.stamps {
		if seen != (stamp{}) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Sources returns the paths of the files that were read for a loaded asset.
func (s *Store) Sources(id UUID) (paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths = cmp.Or(s.loaded[id.family()], new(File)).appendSources(nil)
	slices.Sort(paths)
	return paths
}
