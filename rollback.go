package skein

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Snapshot is all that decides an App's later steps, but for their input. The zero value
// is empty, and saving into one again reuses its memory.
type Snapshot struct {
	world    soa.Snapshot  // entities, components and singletons
	schedule systems.State // the step number, held input, pending events and disabled systems
	entities int           // see Stage.Entities
}

// Steps returns how many steps had run when s was saved.
func (s *Snapshot) Steps() uint64 { return s.schedule.Step }

// Save copies the App's state into s.
func (a *App) Save(s *Snapshot) {
	a.onPool(func(w *jobs.Worker) { a.world.SaveOn(w, &s.world) })
	s.entities = a.entities
	a.schedule.Save(&s.schedule)
}

// Restore rolls the App back to one of its own snapshots.
func (a *App) Restore(s *Snapshot) {
	a.onPool(func(w *jobs.Worker) { a.world.RestoreOn(w, &s.world) })
	a.entities = s.entities
	a.schedule.Restore(&s.schedule)
}
