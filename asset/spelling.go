package asset

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const maxParts = 1 << 20

// part returns the UUID of a part of a file. It changes only the last four bytes, so the
// index can still find the file; and doing it twice gives the file's again.
func (id UUID) part(kind string, n int) UUID {
	tag := derive("part", kind)
	mask := (binary.BigEndian.Uint32(tag[:])|1<<31)&^(maxParts-1) | uint32(n)
	binary.BigEndian.PutUint32(id[12:], binary.BigEndian.Uint32(id[12:])^mask)
	return id
}

func (s *Store) kindOf(ref reflect.Type) string {
	if name, ok := s.kinds[ref]; ok {
		return name
	}
	return "asset"
}

// Resolve returns the UUID that a file or a person means by some text, for a field of the
// given [Ref] type. The text is the name of an asset that the program has added, a UUID, or a
// path from the root. The last two may end in "#2", for that part of a file with several.
// It is no error if there is no such asset.
func (s *Store) Resolve(ref reflect.Type, text string) (id UUID, err error) {
	if text == "" {
		return id, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	kind := s.kindOf(ref)
	if known, ok := s.resolved[spelt{kind, text}]; ok {
		return known, nil
	}
	if id, err = s.resolve(kind, text); err == nil {
		s.resolved[spelt{kind, text}], s.spellings[id] = id, text
	}
	return id, err
}

type spelt struct{ kind, text string }

func (s *Store) resolve(kind, text string) (id UUID, err error) {
	if s.labelKinds[kind] {
		return resolveLabel(kind, text), nil
	}
	if named := derive(kind, text); s.find(numberOf(named)) != nil {
		return named, nil
	}
	name, part := text, -1
	if at := strings.LastIndexByte(text, '#'); at >= 0 {
		if n, err := strconv.Atoi(text[at+1:]); err == nil && n >= 0 && n < maxParts {
			name, part = text[:at], n
		}
	}
	if id.UnmarshalText([]byte(name)) != nil {
		if !strings.ContainsAny(name, `./\`) {
			return derive(kind, text), nil
		}
		if name, err = within(".", name); err != nil {
			return id, err
		}
		if id = pathID(name); s.folder != nil && (s.folder.index != nil || s.folder.stamp(name+metaSuffix) != stamp{}) {
			id = cmp.Or(s.index().ids[name], id)
		}
		s.paths[id.family()] = name
	}
	if file, own, ok := s.locate(id); ok && own == id && part < 0 {
		switch r := s.readerOf(file); {
		case r == nil:
			return id, fmt.Errorf("%s is no file that this program reads; a %s comes from %s", s.folder.show(file), kind, s.extensions(kind))
		case r.kind != kind && slices.Contains(r.parts, kind):
			part = 0
		case r.kind != kind:
			return id, fmt.Errorf("%s is a %s, and a %s is wanted", s.folder.show(file), r.kind, kind)
		}
	}
	if part >= 0 {
		id = id.part(kind, part)
	}
	return id, nil
}

// locate is index.find, but spares the scan for a file that is known by its path.
func (s *Store) locate(id UUID) (path string, file UUID, ok bool) {
	if path, ok = s.paths[id.family()]; ok && s.folder != nil && pathID(path).family() == id.family() {
		return path, pathID(path), s.folder.stamp(path) != stamp{}
	}
	if named := s.find(numberOf(id)); named != nil && named.name != "" {
		return "", file, false
	}
	return s.index().find(id)
}

// Spell returns the text that a file should hold for a reference: what [Store.Resolve] will
// take for the same asset in another run, even if its file has been moved with its .meta.
func (s *Store) Spell(ref reflect.Type, id UUID) string { return s.spell(ref, id, false) }

// Label is like [Store.Spell], but for people: it gives a file's path rather than its UUID.
func (s *Store) Label(ref reflect.Type, id UUID) string { return s.spell(ref, id, true) }

func (s *Store) spell(ref reflect.Type, id UUID, forPeople bool) string {
	if id == (UUID{}) {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.describe(s.kindOf(ref), id, forPeople)
}

func (s *Store) describe(kind string, id UUID, forPeople bool) string {
	if e := s.find(numberOf(id)); e != nil && e.name != "" {
		return e.name
	}
	if name, ok := labelName(id); ok {
		return name
	}
	text, file, ok := s.locate(id)
	if !ok {
		return cmp.Or(s.spellings[id], id.String())
	}
	if !forPeople && s.folder.index != nil {
		if stable, imported := s.folder.index.ids[text]; imported {
			text = stable.String()
		}
	}
	first := file.part(kind, 0)
	switch n := binary.BigEndian.Uint32(first[12:]) ^ binary.BigEndian.Uint32(id[12:]); {
	case id == file:
		return text
	case n < maxParts:
		return text + "#" + strconv.Itoa(int(n))
	}
	return id.String()
}

// Choices returns the text for each asset that a field of a [Ref] type could take: those that
// are loaded, and the files that hold one.
func (s *Store) Choices(ref reflect.Type) (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind, slots := s.kindOf(ref), *s.slots.Load()
	for number := range slots {
		if e := slots[number].Load(); e != nil && e.kind == kind && e.name != "missing" {
			texts = append(texts, s.describe(kind, idOf(uint32(number)), true))
		}
	}
	for _, path := range s.index().paths {
		if r := s.readerOf(path); r != nil && (r.kind == kind || slices.Contains(r.parts, kind)) {
			texts = append(texts, path)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
