package particles

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// drawing gives each chunk a run for each effect in it. It culls nothing, as a test would cost
// about what a particle does.
type drawing struct {
	store              *asset.Store
	query              *soa.Query
	position, velocity soa.Column[vec.Vec3, vec.Vec3s]
	state              soa.Column[particle, particleColumns]
	dots               map[float32]asset.Ref[gfx.Material] // by glow

	back   float32 // seconds from the last step to the frame
	points []gfx.Point
	runs   [][]run // by chunk

	identify bool         // the list asks whose the points are
	owners   []soa.Entity // of the points, if so
}

type run struct {
	effect asset.Ref[Effect]
	points []gfx.Point
	owners []soa.Entity // nil unless the list asks
}

func (p *Particles) addDrawing(v *visibility.Visibility) {
	q := new(soa.Query)
	d := &drawing{store: p.schedule.Assets(), query: q, position: soa.Read(q, p.Position), velocity: soa.Read(q, p.Velocity), state: soa.Read(q, p.particle), dots: map[float32]asset.Ref[gfx.Material]{}}
	fill := d.fillChunk
	v.Draw("particles.draw", q.Access(), func(ctx systems.Context, list *gfx.DrawList) {
		chunks, n := 0, q.Count()
		for range q.Chunks() {
			if chunks++; chunks > len(d.runs) {
				d.runs = append(d.runs, make([]run, 0, 8))
			}
		}
		if n > len(d.points) {
			d.points = make([]gfx.Point, n+n/2)
		}
		d.identify = list.Identify
		if d.identify && n > len(d.owners) {
			d.owners = make([]soa.Entity, len(d.points))
		}
		d.back = (ctx.Alpha() - 1) / float32(1/p.schedule.Dt())
		q.Each(ctx.Worker(), fill)
		for _, runs := range d.runs[:chunks] {
			for _, r := range runs {
				effect := Effects.Get(d.store, r.effect)
				list.Runs = append(list.Runs, gfx.Run{
					Mesh: effect.Mesh, Material: d.material(effect), Points: r.points, Entities: r.owners,
				})
			}
		}
		ctx.Count(n)
	})
}

func (d *drawing) material(e *Effect) asset.Ref[gfx.Material] {
	if e.Material != (asset.Ref[gfx.Material]{}) {
		return e.Material
	}
	if _, ok := d.dots[e.Glow]; !ok {
		dot := &gfx.Material{DiffuseMap: gfx.Map{Texture: gfx.Dot}, Blend: gfx.Blended, Unlit: true, Billboard: true}
		if e.Glow > 0 {
			dot.Color, dot.Blend = gfx.White.Scale(e.Glow), gfx.Additive
		}
		d.dots[e.Glow] = gfx.Materials.MustAdd(d.store, fmt.Sprint("particle with glow ", e.Glow), dot)
	}
	return d.dots[e.Glow]
}

func (d *drawing) fillChunk(_ *jobs.Worker, c soa.Chunk) {
	s, p, v := d.state.In(c), d.position.In(c), d.velocity.In(c)
	runs, points := d.runs[c.Index()][:0], d.points[c.Offset():c.Offset()]
	for first := 0; len(points) < c.Len(); first++ {
		ref, start := s.Effect[first], len(points)
		if slices.ContainsFunc(runs, func(r run) bool { return r.effect == ref }) {
			continue
		}
		e := Effects.Get(d.store, ref)
		for i := first; i < c.Len(); i++ {
			if life := s.Life[i]; s.Effect[i] == ref {
				points = append(points, gfx.Point{
					Position: p.At(i).Add(v.At(i).Scale(d.back)), Scale: e.Size[1] + (e.Size[0]-e.Size[1])*life, Heading: v.At(i), Tint: mix(e.Color[1], e.Color[0], int32(256*life)),
				})
			}
		}
		runs = append(runs, run{effect: ref, points: points[start:]})
	}
	if d.identify {
		d.findOwners(c, runs)
	}
	d.runs[c.Index()] = runs
}

// findOwners gives each of a chunk's runs the entities of its points.
func (d *drawing) findOwners(c soa.Chunk, runs []run) {
	effects := d.state.In(c).Effect
	owners := d.owners[c.Offset():c.Offset()]
	for i := range runs {
		start := len(owners)
		for row, e := range c.Entities() {
			if effects[row] == runs[i].effect {
				owners = append(owners, e)
			}
		}
		runs[i].owners = owners[start:]
	}
}

// mix goes from a to b as t goes from 0 to 256.
func mix(a, b color.NRGBA, t int32) color.NRGBA {
	level := func(a, b uint8) uint8 { return uint8(int32(a) + (int32(b)-int32(a))*t>>8) }
	return color.NRGBA{R: level(a.R, b.R), G: level(a.G, b.G), B: level(a.B, b.B), A: level(a.A, b.A)}
}
