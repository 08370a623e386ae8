// Package boids holds the kernels of the standard flock.
//
// Each vector lane is one boid, and candidates are broadcast one at a time. So there
// is no sum across lanes, and a boid adds up its neighbours in the same order at any
// vector width.
package boids

import (
	"math"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

type lanes = [grid.Lanes]float32

// Rules are the flock's settings, in the form that the kernels use.
type Rules struct {
	Radius2, Personal2  float32
	Cohesion, Alignment float32
	Repulsion           float32 // the weight of separation, over Personal2
	MinSpeed, MaxSpeed  float32
	Dt                  float32

	// If Narrow, a neighbour at d counts only if (d·v)|d·v| ≥ Cone |v|² |d|². With Cone the
	// cosine times its own magnitude, that is the field of view without a square root.
	Cone   float32
	Narrow bool
}

// Sums is what a group of boids has gathered from its neighbours. Each boid has also
// met itself.
type Sums struct {
	Offset, Velocity, Push [3]lanes
	Count                  [grid.Lanes]int32
}

// Group is up to [grid.Lanes] boids that are consecutive in the columns.
// What the kernels leave in its other lanes means nothing.
type Group struct {
	Sums
	Kick    [3]lanes // added to each velocity before its length is limited; -0 changes no bit
	Steered [3]lanes // the new velocities

	Positions, Velocities *grid.Points
	First, Len            int
}

// Gather adds a run of candidates, which must not be empty, to the sums. Their ids
// index the velocities, and shift is subtracted from the group's own positions.
func (g *Group) Gather(rules *Rules, shift *[3]float32, candidates *grid.Tile, run grid.Run) {
	switch set := kernel.Active(); {
	case set == kernel.Go:
		g.gatherInGo(rules, shift, candidates, run)
	case rules.Narrow:
		gatherAhead(set, g, rules, shift, candidates, int(run.Lo), int(run.Hi))
	default:
		gather(set, g, rules, shift, candidates, int(run.Lo), int(run.Hi))
	}
}

func (g *Group) sees(lane int, d [3]float32, d2, cone float32) bool {
	x, y, z := g.Velocities[0][g.First+lane], g.Velocities[1][g.First+lane], g.Velocities[2][g.First+lane]
	dot := (float32(d[0]*x) + float32(d[1]*y)) + float32(d[2]*z)
	return dot*float32(math.Abs(float64(dot))) >= d2*float32(grid.Length2(x, y, z)*cone)
}

func (g *Group) gatherInGo(rules *Rules, shift *[3]float32, candidates *grid.Tile, run grid.Run) {
	xs, ys, zs := candidates.Points[0][run.Lo:run.Hi], candidates.Points[1][run.Lo:run.Hi], candidates.Points[2][run.Lo:run.Hi]
	ids, p, v := candidates.IDs[run.Lo:run.Hi], g.Positions, g.Velocities
	for l := range g.Len {
		x, y, z := p[0][g.First+l]-shift[0], p[1][g.First+l]-shift[1], p[2][g.First+l]-shift[2]
		for j, id := range ids {
			d := [3]float32{xs[j] - x, ys[j] - y, zs[j] - z}
			d2 := grid.Length2(d[0], d[1], d[2])
			if d2 >= rules.Radius2 || rules.Narrow && !g.sees(l, d, d2, rules.Cone) {
				continue
			}
			weight := max(rules.Personal2-d2, 0)
			for axis := range d {
				g.Offset[axis][l] += d[axis]
				g.Velocity[axis][l] += v[axis][id]
				g.Push[axis][l] += float32(d[axis] * weight)
			}
			g.Count[l]++
		}
	}
}

// Steer turns the sums into new velocities.
func (g *Group) Steer(rules *Rules) {
	if set := kernel.Active(); set != kernel.Go {
		steer(set, g, rules)
		return
	}
	for l := range g.Len {
		var v [3]float32
		others := float32(g.Count[l]) - 1
		for axis := range v {
			own := g.Velocities[axis][g.First+l]
			if v[axis] = own; others > 0 {
				share := 1 / others
				a := float32(float32(g.Offset[axis][l]*share) * rules.Cohesion)
				a += float32((float32((g.Velocity[axis][l]-own)*share) - own) * rules.Alignment)
				a -= float32(g.Push[axis][l] * rules.Repulsion)
				v[axis] += float32(a * rules.Dt)
			}
			v[axis] += g.Kick[axis][l]
		}
		scale := float32(1)
		if speed := float32(math.Sqrt(float64(grid.Length2(v[0], v[1], v[2])))); speed > 0 {
			scale = min(max(speed, rules.MinSpeed), rules.MaxSpeed) / speed
		}
		for axis := range v {
			g.Steered[axis][l] = v[axis] * scale
		}
	}
}
