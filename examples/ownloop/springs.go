package main

import (
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

const dt = 1.0 / 60

// A weight has unit mass, on a spring of unit stiffness.
type weight struct{ Offset, Speed float32 }

// weights is the column mirror of weight.
type weights struct{ Offset, Speed []float32 }

// springs is a world and the parallel loops over it. Their bodies are made once, so that a
// frame allocates nothing.
type springs struct {
	world  *soa.World
	swing  func(w *jobs.Worker)
	energy func(w *jobs.Worker) float64 // the mean
}

// newSprings returns n weights at random phases, each with an energy of 1/2.
func newSprings(n int) *springs {
	world := soa.NewWorld()
	component := soa.Split[weight, weights](world, "weight")
	for i := range n {
		r := vec.NewRand(1, 0, uint64(i), 0)
		phase := r.UnitVec2()
		world.Spawn(component.With(weight{Offset: phase.X, Speed: phase.Y}))
	}
	return &springs{world: world, swing: newSwing(component), energy: newEnergy(component)}
}

func newSwing(component soa.Component[weight, weights]) func(*jobs.Worker) {
	var q soa.Query
	column := soa.Write(&q, component)
	visit := func(_ *jobs.Worker, c soa.Chunk) {
		ws := column.In(c)
		vec.AddScaled(ws.Speed, ws.Offset, -dt)
		vec.AddScaled(ws.Offset, ws.Speed, dt)
	}
	return func(w *jobs.Worker) { q.Each(w, visit) }
}

// newEnergy keeps a sum for each chunk and adds those in order, so the bits do not depend on
// the workers.
func newEnergy(component soa.Component[weight, weights]) func(*jobs.Worker) float64 {
	var q soa.Query
	column := soa.Read(&q, component)
	var sums []float64
	visit := func(_ *jobs.Worker, c soa.Chunk) {
		ws := column.In(c)
		var sum float32
		for i, x := range ws.Offset {
			sum += float32(x*x) + float32(ws.Speed[i]*ws.Speed[i]) // the conversions keep the bits portable
		}
		sums[c.Index()] = float64(sum)
	}
	return func(w *jobs.Worker) (total float64) {
		chunks := q.ChunkCount()
		sums = slices.Grow(sums[:0], chunks)[:chunks]
		q.Each(w, visit)
		for _, sum := range sums {
			total += sum
		}
		return total / float64(2*q.Count())
	}
}
