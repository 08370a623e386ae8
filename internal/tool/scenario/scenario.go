// Package scenario holds the scenarios that come with the skein tool.
package scenario

import (
	"github.com/skein/skein"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/script"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/ui"
)

// Modules returns those that come with the engine, for scene files.
func Modules() []systems.AnyModule {
	return []systems.AnyModule{
		steer.Module, flow.Module, flock.Module, physics.Module, particles.Module,
		animation.Module, audio.Module, ui.Module, script.Module,
	}
}

// All returns the built-in scenarios.
func All() []*skein.Scenario {
	return []*skein.Scenario{Flock(), Spinners(), Materials(), Particles(), Transforms(), Events(), Churn()}
}
