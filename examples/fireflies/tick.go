package main

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// tick adds a system that moves each firefly through its cycle.
func (flies swarm) tick(schedule *systems.Schedule) {
	var q soa.Query
	phase := soa.Write(&q, flies.phase)
	rate := soa.Read(&q, flies.rate)
	schedule.Each("tick", &q, func(ctx systems.Context, c soa.Chunk) {
		phases, rates := phase.In(c), rate.In(c)
		for i := range phases {
			advance := float32(rates[i] * ctx.Dt())
			phases[i] = vec.Wrap(phases[i]+advance, cycle)
		}
	})
}

// unison is 1 if all flash together, and near 0 if they flash at random.
func (flies swarm) unison() float64 {
	var q soa.Query
	phase := soa.Read(&q, flies.phase)
	var sum vec.Vec2
	for row := range q.Rows() {
		sin, cos := vec.SinCos(phase.Get(row))
		sum = sum.Add(vec.Vec2{X: cos, Y: sin})
	}
	return float64(sum.Length()) / float64(max(1, q.Count()))
}
