package systems

import (
	"fmt"

	"github.com/skein/skein/soa"
)

// Module is a named bundle of components and systems, with settings of type S.
// Installing it gives a handle of type H. It declares the modules that it needs by
// calling their [Module.Use].
type Module[S, H any] struct {
	name     string                                   // is unique in a schedule, and is what scene files list
	defaults S                                        // the settings, unless Install or a scene file gives others
	install  func(s *Schedule, settings S) (H, error) // registers its components and systems
}

// AnyModule is a [Module] of any type, as a scene file needs it. Its settings must be fit to
// be a component.
type AnyModule interface {
	Name() string

	// Settings returns the fields of the settings that the module has in a schedule. Until
	// it is installed, they can be set to change what it will get.
	Settings(s *Schedule) (fields soa.Field, installed bool)

	// Require is [Module.Use] with an error in place of the handle and the panic.
	Require(s *Schedule) error

	// sealed keeps other packages from implementing the interface, so that it can grow.
	sealed()
}

// An installation is what one schedule has of one module.
type installation[S, H any] struct {
	module   *Module[S, H] // tells it from another module of the same name
	settings S             // what it was installed with, or will be
	handle   H             // what installing it gave
	state    installState  // how far that has got
}

// anyInstallation is an *installation of any module.
type anyInstallation interface{ isInstallation() }

func (*installation[S, H]) isInstallation() {}

type installState uint8

const (
	absent     installState = iota // only its settings exist
	installing                     // its install function is running, so to need it again is a cycle
	present                        // its handle is ready
)

// NewModule returns a module that install sets up. It should check its settings before
// it registers anything.
func NewModule[S, H any](name string, defaults S, install func(s *Schedule, settings S) (H, error)) *Module[S, H] {
	return &Module[S, H]{name: name, defaults: defaults, install: install}
}

func (*Module[S, H]) sealed() {}

// Name returns the module's name.
func (m *Module[S, H]) Name() string { return m.name }

// Defaults returns the default settings.
func (m *Module[S, H]) Defaults() S { return m.defaults }

// installationIn returns the module's entry in a schedule, and adds an absent one if there is none.
func (m *Module[S, H]) installationIn(s *Schedule) *installation[S, H] {
	if s.modules[m.name] == nil {
		s.modules[m.name] = &installation[S, H]{module: m, settings: m.defaults}
	}
	entry, ok := s.modules[m.name].(*installation[S, H])
	if !ok || entry.module != m {
		panic(fmt.Sprintf("systems: two modules are named %q; rename one", m.name))
	}
	return entry
}

// Install adds the module to a schedule that does not have it yet.
func (m *Module[S, H]) Install(s *Schedule, settings S) (handle H, err error) {
	entry := m.installationIn(s)
	switch entry.state {
	case present:
		panic(fmt.Sprintf("systems: a module named %q is installed already; "+
			"call Install once, before anything calls Use", m.name))
	case installing:
		panic(fmt.Sprintf("systems: the module %q needs itself; break the cycle", m.name))
	case absent:
	}
	entry.settings = settings
	entry.state = installing
	entry.handle, err = m.install(s, settings)
	if err != nil {
		delete(s.modules, m.name)
		return handle, err
	}
	entry.state = present
	return entry.handle, nil
}

// Installed returns the module's handle, or false if the schedule does not have it.
func (m *Module[S, H]) Installed(s *Schedule) (handle H, ok bool) {
	entry, ok := s.modules[m.name].(*installation[S, H])
	if !ok || entry.module != m || entry.state != present {
		return handle, false
	}
	return entry.handle, true
}

// Use returns the module's handle, first installing it if need be, with its defaults or
// with what a scene file has given.
func (m *Module[S, H]) Use(s *Schedule) H {
	if err := m.Require(s); err != nil {
		panic(fmt.Sprintf("systems: the module %q cannot do with its defaults (%v); Install it first", m.name, err))
	}
	return m.installationIn(s).handle
}

// Require implements [AnyModule].
func (m *Module[S, H]) Require(s *Schedule) error {
	entry := m.installationIn(s)
	if entry.state == present {
		return nil
	}
	_, err := m.Install(s, entry.settings)
	return err
}

// Settings implements [AnyModule].
func (m *Module[S, H]) Settings(s *Schedule) (fields soa.Field, installed bool) {
	entry := m.installationIn(s)
	if entry.state == present {
		// It is too late to change them, so the fields are those of a copy.
		return soa.Detached(m.name, new(entry.settings)), true
	}
	return soa.Detached(m.name, &entry.settings), false
}
