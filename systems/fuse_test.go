package systems_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// pipeline has two systems whose queries overlap, and whose order matters.
type pipeline struct {
	*simtest.Sim
	number      soa.Component[int, []int]
	first, next *systems.System
	second      *soa.Query
	events      *[]int
	broken      bool // the second system panics
}

func newPipeline(t *testing.T, workers int) *pipeline {
	p := &pipeline{Sim: simtest.New(t, workers)}
	w := p.World()
	p.number = soa.Whole[int](w, "number")
	left, right := soa.Tag(w, "left"), soa.Tag(w, "right")
	w.SpawnBatch(3000, p.number.With(1), left.Zero())
	w.SpawnBatch(5000, p.number.With(2), left.Zero(), right.Zero())
	w.SpawnBatch(2500, p.number.With(3), right.Zero())

	first := new(soa.Query).With(left)
	added := soa.Write(first, p.number)
	p.first = p.Each("add", first, func(_ systems.Context, c soa.Chunk) {
		for i := range c.Len() {
			added.In(c)[i] += c.Index()
		}
	})
	p.second = new(soa.Query).With(right)
	event := systems.NewEvent[int](p.Schedule, "tripled")
	tripled, out, commands := soa.Write(p.second, p.number), event.Publisher(p.second.Access()), p.second.Access().Commands()
	p.next = p.Each("triple", p.second, func(_ systems.Context, c soa.Chunk) {
		if p.broken {
			panic("broken")
		}
		for i := range c.Len() {
			tripled.In(c)[i] *= 3
		}
		out.For(c).Publish(tripled.In(c)[0])
		commands.For(c).Despawn(c.Entities()[0])
	})
	p.events = collect(event)
	return p
}

func (p *pipeline) fuse() *pipeline {
	p.first.Fusible()
	p.next.Fusible()
	return p
}

func (p *pipeline) isFused(t *testing.T) bool {
	d, err := p.Describe()
	simtest.Must(t, err)
	return slices.Contains(d.Systems[1].Waits, systems.Wait{For: "add", Reason: "fused"})
}

func TestFusedSystemsGiveWhatSeparateOnesDo(t *testing.T) {
	separate, fused := newPipeline(t, 1), newPipeline(t, 4).fuse()
	simtest.Equal(t, "which are fused", []bool{separate.isFused(t), fused.isFused(t)}, []bool{false, !debug.Enabled})
	for step := range 8 {
		for _, p := range []*pipeline{separate, fused} {
			p.first.SetEnabled(step%4 != 1)
			p.next.SetEnabled(step%4 != 2)
			p.Advance(1)
		}
		simtest.Equal(t, "hash", fused.Hash(), separate.Hash())
	}
	simtest.Equal(t, "events", *fused.events, *separate.events)

	fused.broken = true
	simtest.Fails(t, fused.Try(), `system "triple" panicked in step 8: broken`)
}

func TestSystemsThatNeedMoreThanTheirChunkAreNotFused(t *testing.T) {
	for name, change := range map[string]func(p *pipeline){
		"lookup":    func(p *pipeline) { soa.ReadLookup(p.second.Access(), p.number) },
		"watch":     func(p *pipeline) { p.second.Changed(p.number) },
		"condition": func(p *pipeline) { p.next.If(func(systems.Context) bool { return true }) },
		"exclusive": func(p *pipeline) { p.second.Access().Exclusive() },
	} {
		p := newPipeline(t, 1).fuse()
		change(p)
		simtest.Equal(t, "whether it is fused with a "+name, p.isFused(t), false)
	}
}
