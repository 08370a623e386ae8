// Package scenario holds the scenarios that come with the skein tool.
package scenario

import (
	"github.com/skein/skein"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/script"
)

// Modules returns those that come with the engine, for scene files.
func Modules() []systems.AnyModule { return []systems.AnyModule{flock.Module, script.Module} }

// All returns the built-in scenarios.
func All() []*skein.Scenario {
	return []*skein.Scenario{Flock(), Spinners(), Materials(), Transforms(), Events(), Churn()}
}
