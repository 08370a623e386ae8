package layout

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// Effect is the loop "integrate" with one more thing changed.
type Effect struct {
	Layout, Code string
	Parallel     bool
	New          func(n int) (s Store, integrate func(w *jobs.Worker, lo, hi int))
}

func scalarStructs(n int) (Store, func(w *jobs.Worker, lo, hi int)) {
	s := makeStructs(n)
	return s, func(_ *jobs.Worker, lo, hi int) { s[lo:hi].Integrate() }
}

func onFields(integrate func(p, v vec.Vec3s)) func(n int) (Store, func(w *jobs.Worker, lo, hi int)) {
	return func(n int) (Store, func(w *jobs.Worker, lo, hi int)) {
		s := makeFields(n)
		return s, func(_ *jobs.Worker, lo, hi int) { integrate(s.position.Slice(lo, hi), s.velocity.Slice(lo, hi)) }
	}
}

func scalarFields(p, v vec.Vec3s) { (&fields{position: p, velocity: v}).Integrate() }

func vectorFields(p, v vec.Vec3s) { p.AddScaled(v, dt) }

// Effects goes from an array of structs to the fastest form one change at a time, and then
// gives the structs the workers too.
var Effects = []Effect{
	{"aos", "scalar", false, scalarStructs},
	{"soa", "scalar", false, onFields(scalarFields)},
	{"soa", "vector", false, onFields(vectorFields)},
	{"soa", "vector", true, onFields(vectorFields)},
	{"aos", "scalar", true, scalarStructs},
}
