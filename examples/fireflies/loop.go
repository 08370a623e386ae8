package main

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
)

// lead returns how far phase a is ahead of b, the short way round the cycle.
func lead(a, b float32) float32 {
	d := a - b
	if d > cycle/2 {
		d -= cycle
	} else if d < -cycle/2 {
		d += cycle
	}
	return d
}

// nudgeByLoop adds a system that pulls each phase towards those that are nearer than 1.
func (flies swarm) nudgeByLoop(schedule *systems.Schedule, set *settings) {
	var q soa.Query
	index := nearby.New(&q, flies.position, nearby.Config{})
	phase := nearby.Gather(index, soa.Write(&q, flies.phase))
	visit := func(ctx systems.Context, b *nearby.Block) {
		before := phase.Values()
		for i, near := range b.Neighbours() {
			var pull float32
			for _, j := range near.Index {
				pull += lead(before[j], before[i])
			}
			count := float32(len(near.Index))
			phase.Set(i, before[i]+set.Coupling*ctx.Dt()*pull/(1+count))
		}
	}
	schedule.Run("nudge", q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		index.Each(ctx, 1, visit)
		return nil
	})
}
