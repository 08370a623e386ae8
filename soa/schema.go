package soa

// Schema is an untyped handle to a component or singleton: what tools use to list,
// get and set fields at run time. The zero value is none.
type Schema struct{ c *component }

// info returns the component behind any handle, since they all embed a Schema.
func (s Schema) info() *component {
	if s.c == nil {
		panic("soa: a component handle is empty; register it with Split, Whole, Sparse, Tag or NewSingleton")
	}
	return s.c
}

// Schemas returns the world's components and singletons, in the order of their
// registration.
func (w *World) Schemas() []Schema {
	schemas := make([]Schema, 0, len(w.components))
	for _, c := range w.components {
		if c.storage != InResource {
			schemas = append(schemas, Schema{c: c})
		}
	}
	return schemas
}

// Schema returns the component or singleton with the given name.
func (w *World) Schema(name string) (Schema, bool) {
	c, ok := w.byName[name]
	return Schema{c: c}, ok
}

// Name returns the name that it was registered under.
func (s Schema) Name() string { return s.c.name }

// Storage returns where its values live.
func (s Schema) Storage() Storage { return s.c.storage }

// Is reports whether it was registered with the option.
func (s Schema) Is(option Option) bool {
	switch option {
	case Presentation:
		return s.c.presentation
	case Hidden:
		return s.c.hidden
	case Derived:
		return s.c.derived
	}
	return false
}

// Root returns the field that is the whole value. Its path is empty.
func (s Schema) Root() Field { return Field{f: s.c.root} }

// Field returns the field with the given path, such as "Hull.Points[2].X", or in a list "[2].X".
func (s Schema) Field(path string) (found Field, ok bool) {
	root := s.Root()
	if root.Kind() == Slice && path != "" {
		if root, ok = root.elementAt(path); !ok {
			return Field{}, false
		}
	}
	root.f.walk(func(f *field) {
		if candidate := (Field{f: f, index: root.index}); candidate.Path() == path {
			found = candidate
		}
	})
	return found, found.f != nil
}

// Has reports whether e is alive and has the component.
func (s Schema) Has(e Entity) bool {
	first, _ := s.c.locate(e)
	return first != nil
}

// Zero returns the component with its zero value, to spawn or add.
func (s Schema) Zero() Value {
	c := s.info().world.componentOf(s)
	return Value{key: c.key, data: c.zero}
}
