package bench

import (
	"cmp"
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/bench/internal/model"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A scattering says how particles begin, in a periodic box.
type scattering struct {
	count          int
	density, speed float32
	flat           bool
	lattice        bool // they begin apart, as strong forces need
}

// particles is a scattering in an App, with an index.
type particles struct {
	*skein.App
	transform.Motion
	query  *soa.Query
	index  *nearby.Index
	energy func() float64
}

// A particleModel adds the system of a model, as rules or in plain Go.
type particleModel func(p *particles, asRules bool) *systems.System

func (c scattering) start(r *rig, add particleModel, asRules bool) *particles {
	volume := float32(c.count) / c.density
	size, across := vec.Vec3{X: 1, Y: 1, Z: 1}.Scale(vec.Cbrt(volume)), int(math.Ceil(math.Cbrt(float64(c.count))))
	if c.flat {
		size, across = vec.Vec3{X: 1, Y: 1}.Scale(vec.Sqrt(volume)), int(math.Ceil(math.Sqrt(float64(c.count))))
	}
	p := &particles{App: r.app(), query: new(soa.Query), energy: func() float64 { return 0 }}
	p.Motion = transform.Moving.Use(p.Schedule())
	random := vec.NewRand(1, 0, 0, 0)
	for i := range c.count {
		at := inCube(&random, 1)
		if c.lattice {
			site := vec.Vec3{X: float32(i % across), Y: float32(i / across % across), Z: float32(i / across / across)}
			at = site.Add(at.Scale(0.1)).Scale(1 / float32(across))
		}
		velocity := random.UnitVec3().Mul(size).Normalize().Scale(c.speed)
		p.World().Spawn(p.Position.With(at.Mul(size)), p.Velocity.With(velocity))
	}
	p.index = nearby.New(p.query, p.Position, nearby.Config{Period: size, ReorderDeferred: true})
	add(p, asRules).Before(transform.Move)
	transform.Confine(p.Schedule(), "wrap", new(soa.Query), transform.Box{Size: size})
	for range 2 * cycle { // until the rows are in order
		r.must(p.Step())
	}
	return p
}

func particleDuel(c scattering, add particleModel) func(r *rig) duel {
	return func(r *rig) duel {
		ours, theirs := c.start(r, add, true), c.start(r, add, false)
		return duel{
			items: c.count, inStep: true, finer: 2,
			ours:     side{run: func() { r.must(ours.Step()) }},
			baseline: side{run: func() { r.must(theirs.Step()) }},
			check: func() error {
				return cmp.Or(
					agree("the hash of the world", ours.World().Hash(), theirs.World().Hash()),
					agree("the energy", ours.energy(), theirs.energy()),
				)
			},
		}
	}
}

func within(radius float32) nearby.Search {
	return nearby.Search{Filter: spatial.Filter{Radius: radius}}
}

// addPasses adds a system that builds the index, and makes some passes in plain Go.
func (p *particles) addPasses(radius float32, visits ...func(ctx systems.Context, b *nearby.Block)) *systems.System {
	return p.Schedule().Run("model", p.query.Access(), func(ctx systems.Context) error {
		err := p.index.Build(ctx)
		for _, visit := range visits {
			p.index.Each(ctx, radius, visit)
		}
		return err
	})
}

func addVicsek(p *particles, asRules bool) *systems.System {
	if asRules {
		return model.AddAlign(p.Schedule(), p.index, within(1), p.Velocity, p.Velocity)
	}
	velocity, entities := nearby.Gather(p.index, soa.Write(p.query, p.Velocity)), nearby.Entities(p.index)
	return p.addPasses(1, func(ctx systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			velocity.Set(i, model.AlignInGo(ctx.Rand(entities.Values()[i], 0), i, near, velocity.Values()))
		}
	})
}

func addSPH(p *particles, asRules bool) *systems.System {
	component := soa.Whole[float32](p.World(), "density")
	new(soa.Query).With(p.Position).Add(component.Zero())
	if asRules {
		return compiled.Add(p.Schedule(), "model", model.NewWeigh(p.index, within(1), component),
			model.NewPress(p.index, within(1), p.Velocity, component, p.Velocity, component))
	}
	velocity := nearby.Gather(p.index, soa.Write(p.query, p.Velocity))
	density := nearby.Gather(p.index, soa.Write(p.query, component))
	weigh := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			density.Set(i, model.WeighInGo(near))
		}
	}
	return p.addPasses(1, weigh, func(ctx systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			velocity.Set(i, model.PressInGo(ctx.Dt(), i, near, velocity.Values(), density.Values()))
		}
	})
}

func addLennardJones(p *particles, asRules bool) *systems.System {
	const cutoff = 2.5
	if asRules {
		energy := new(rule.Sum[float64])
		p.energy = energy.Value
		return model.AddAttract(p.Schedule(), p.index, within(cutoff), p.Velocity, energy)
	}
	velocity, energy := nearby.Gather(p.index, soa.Write(p.query, p.Velocity)), nearby.NewSum[float64](p.index)
	p.energy = energy.Value
	return p.addPasses(cutoff, func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			after, own := model.AttractInGo(velocity.Values()[i], near)
			velocity.Set(i, after)
			energy.Add(b, own)
		}
	})
}
