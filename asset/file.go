package asset

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

// Format says how to read one type of file.
type Format[T any] struct {
	Extensions []string // in lower case, each with its dot
	Parts      []string // the names of the kinds that Read adds with [Kind.AddPart]

	// Read may run on any goroutine, beside other reads. Its errors should begin with the
	// file's name.
	Read func(f *File) (*T, error)

	// Sniff, if set, tells by their first bytes which files [Store.Import] should take.
	Sniff func(head []byte) bool
}

type reader struct {
	kind  string
	parts []string
	read  func(f *File) error
	sniff func(head []byte) bool
}

// AddFormat lets a store load assets of this kind from a type of file.
func (k *Kind[T]) AddFormat(s *Store, format Format[T]) {
	k.Register(s)
	r := &reader{kind: k.config.Name, parts: format.Parts, sniff: format.Sniff, read: func(f *File) error {
		value, err := format.Read(f)
		if err != nil {
			return err
		}
		return k.stage(f, f.id, value)
	}}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, extension := range format.Extensions {
		s.readers[extension] = r
	}
}

func (s *Store) readerOf(name string) *reader { return s.readers[strings.ToLower(path.Ext(name))] }

func (s *Store) extensions(kind string) string {
	all := slices.DeleteFunc(slices.Sorted(maps.Keys(s.readers)), func(extension string) bool {
		return s.readers[extension].kind != kind && !slices.Contains(s.readers[extension].parts, kind)
	})
	return cmp.Or(strings.Join(all, ", "), "no file")
}

// File is a file that is being read.
type File struct {
	Name string // for messages
	Data []byte

	store  *Store
	id     UUID
	path   string
	values map[UUID]*entry
	needs  []UUID
	stamps map[string]stamp // of all that has been read for it
}

// Store returns the store that it is read for.
func (f *File) Store() *Store { return f.store }

// Open reads another file, by its path from this one. A change to that will reload this.
func (f *File) Open(name string) ([]byte, error) {
	path, err := within(path.Dir(f.path), name)
	if err != nil {
		return nil, err
	}
	data, seen, err := f.store.folder.read(path, maxFileSize)
	f.stamps[path] = seen
	return data, err
}

// Warn logs something that does not keep the file from loading.
func (f *File) Warn(message string) {
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	f.store.warnOnce(f.Name + ": " + message)
}

// Resolve is like [Store.Resolve], and keeps that asset loaded for as long as this one is.
func (f *File) Resolve(ref reflect.Type, text string) (UUID, error) {
	id, err := f.store.Resolve(ref, text)
	f.needs = append(f.needs, id)
	return id, err
}

// AddPart adds one of several assets that a file holds, such as the meshes of a model. Its
// UUID follows from the file's, the kind and the number, which must be below 1,048,576.
func (k *Kind[T]) AddPart(f *File, number int, value *T) (Ref[T], error) {
	if number < 0 || number >= maxParts {
		return Ref[T]{}, fmt.Errorf("%s: it has over %d of one kind of part", f.Name, maxParts)
	}
	id := f.id.part(k.config.Name, number)
	return RefTo[T](id), k.stage(f, id, value)
}

func (k *Kind[T]) stage(f *File, id UUID, value *T) error {
	if k.config.Prepare != nil {
		if err := k.config.Prepare(value); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	f.values[id] = &entry{kind: k.config.Name, value: value}
	return nil
}
