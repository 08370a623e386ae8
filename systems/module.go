package systems

import "fmt"

// Module is a named bundle of components and systems, with settings of type S.
// Installing it gives a handle of type H. It declares the modules that it needs by
// calling their [Module.Use].
type Module[S, H any] struct {
	name     string
	defaults S
	install  func(s *Schedule, settings S) (H, error)
}

// installed is an *installation of some module.
type installed interface{ finished() bool }

type installation[S, H any] struct {
	module *Module[S, H]
	handle H
	done   bool
}

func (i *installation[S, H]) finished() bool { return i.done }

// NewModule returns a module that install sets up. It should check its settings before
// it registers anything.
func NewModule[S, H any](name string, defaults S, install func(s *Schedule, settings S) (H, error)) *Module[S, H] {
	return &Module[S, H]{name, defaults, install}
}

// Name returns the module's name.
func (m *Module[S, H]) Name() string { return m.name }

// Defaults returns the default settings.
func (m *Module[S, H]) Defaults() S { return m.defaults }

// Install adds the module to a schedule that does not have it yet.
func (m *Module[S, H]) Install(s *Schedule, settings S) (handle H, err error) {
	if other, ok := s.modules[m.name]; ok && other.finished() {
		panic(fmt.Sprintf("systems: a module named %q is installed already; call Install once, before anything calls Use", m.name))
	} else if ok {
		panic(fmt.Sprintf("systems: the module %q needs itself; break the cycle", m.name))
	}
	entry := &installation[S, H]{module: m}
	s.modules[m.name] = entry
	if entry.handle, err = m.install(s, settings); err != nil {
		delete(s.modules, m.name)
		return handle, err
	}
	entry.done = true
	return entry.handle, nil
}

// Installed returns the module's handle, or false if the schedule does not have it.
func (m *Module[S, H]) Installed(s *Schedule) (handle H, ok bool) {
	if entry, ok := s.modules[m.name].(*installation[S, H]); ok && entry.done && entry.module == m {
		return entry.handle, true
	}
	return handle, false
}

// Use returns the module's handle, first installing it with its defaults if need be.
func (m *Module[S, H]) Use(s *Schedule) H {
	if handle, ok := m.Installed(s); ok {
		return handle
	}
	handle, err := m.Install(s, m.defaults)
	if err != nil {
		panic(fmt.Sprintf("systems: the module %q cannot do with its defaults (%v); Install it first", m.name, err))
	}
	return handle
}
