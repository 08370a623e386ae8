package boids

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
)

// tileSize is how many candidates the Go kernel takes at once. A byte numbers them.
const tileSize = 256

type point struct{ x, y, z float32 }

// twin is the Go kernel's working memory.
type twin struct {
	positions, velocities [tileSize]point
	likely, personal      [tileSize]uint8 // those that may be within the radius, and within personal space
}

// gatherInGo first lists each boid's likely neighbours without a branch, since no predictor
// could guess them, and does the exact and slower arithmetic for those alone.
func (g *Group) gatherInGo(rules *Rules, slots []int32, batch *grid.Batch) {
	tile, velocities, likely := &g.twin.positions, &g.twin.velocities, &g.twin.likely
	p, v := rules.Positions, rules.Velocities
	for len(slots) > 0 {
		n := min(len(slots), tileSize)
		for j, slot := range slots[:n] {
			tile[j] = point{p[0][slot] - batch.Other[0], p[1][slot] - batch.Other[1], p[2][slot] - batch.Other[2]}
			velocities[j] = point{v[0][slot], v[1][slot], v[2][slot]}
		}
		for l := range g.Len {
			own := point{p[0][g.First+l] - batch.Own[0], p[1][g.First+l] - batch.Own[1], p[2][g.First+l] - batch.Own[2]}
			found := list(likely, tile[:n], own, rules.Radius2*grid.Slack)
			g.add(rules, l, own, likely[:found])
		}
		slots = slots[n:]
	}
}

//go:noinline // alone, its loop stays in registers
func list(dst *[tileSize]uint8, tile []point, own point, radius2 float32) (n int) {
	_ = dst[0]
	for j := range tile {
		x, y, z := tile[j].x-own.x, tile[j].y-own.y, tile[j].z-own.z
		dst[uint8(n)] = uint8(j)
		n += grid.One(x*x+y*y+z*z < radius2)
	}
	return n
}

func (g *Group) add(rules *Rules, l int, own point, likely []uint8) {
	s, tile, velocities, personal := &g.sums, &g.twin.positions, &g.twin.velocities, &g.twin.personal
	offset, velocity := lane(&s.offset, l), lane(&s.velocity, l)
	count, crowding := int32(0), 0
	for _, j := range likely {
		d := point{tile[j].x - own.x, tile[j].y - own.y, tile[j].z - own.z}
		rough := d.x*d.x + d.y*d.y + d.z*d.z
		if (rough*grid.Slack >= rules.Radius2 || rules.Narrow) && !g.sees(rules, l, d) {
			continue
		}
		offset = point{offset.x + d.x, offset.y + d.y, offset.z + d.z}
		velocity = point{velocity.x + velocities[j].x, velocity.y + velocities[j].y, velocity.z + velocities[j].z}
		count++
		personal[uint8(crowding)] = j
		crowding += grid.One(rough < rules.Personal2*grid.Slack)
	}
	push := lane(&s.push, l)
	for _, j := range personal[:crowding] {
		d := point{tile[j].x - own.x, tile[j].y - own.y, tile[j].z - own.z}
		if weight := d.closeness(rules); weight > 0 && d != (point{}) {
			push = point{fused(d.x, weight, push.x), fused(d.y, weight, push.y), fused(d.z, weight, push.z)}
		}
	}
	offset.store(&s.offset, l)
	velocity.store(&s.velocity, l)
	push.store(&s.push, l)
	s.count[l] += count
}

func lane(v *[3]lanes, l int) point { return point{v[0][l], v[1][l], v[2][l]} }

func (p point) store(v *[3]lanes, l int) { v[0][l], v[1][l], v[2][l] = p.x, p.y, p.z }

func (p point) closeness(rules *Rules) float32 {
	return fused(-p.z, p.z, fused(-p.y, p.y, fused(-p.x, p.x, rules.Personal2)))
}

// sees reports whether the boid of a lane has a neighbour at d.
func (g *Group) sees(rules *Rules, l int, d point) bool {
	if near := d.closeness(rules) > rules.LeastCloseness; !near || !rules.Narrow {
		return near
	}
	d2 := fused(d.z, d.z, fused(d.y, d.y, d.x*d.x))
	x, y, z := rules.Velocities[0][g.First+l], rules.Velocities[1][g.First+l], rules.Velocities[2][g.First+l]
	dot := (float32(d.x*x) + float32(d.y*y)) + float32(d.z*z)
	return dot*float32(math.Abs(float64(dot))) >= d2*float32(grid.Length2(x, y, z)*rules.Cone)
}

// fused returns a*b + c rounded once, as the processors' own instruction does.
//
// The product is exact in float64. Rounding the sum twice goes wrong only if the first
// lands halfway between two float32s, and then what it dropped breaks the tie.
func fused(a, b, c float32) float32 {
	product, addend := float64(a)*float64(b), float64(c)
	sum := product + addend
	if bits := math.Float64bits(sum); bits&(1<<28-1) == 0 {
		part := sum - product
		if dropped := (product - (sum - part)) + (addend - part); dropped > 0 || dropped < 0 {
			sum = math.Nextafter(sum, math.Copysign(math.MaxFloat64, dropped))
		}
	}
	return float32(sum)
}

func (g *Group) steerInGo(rules *Rules) {
	s := &g.sums
	for l := range g.Len {
		var v [3]float32
		g.Neighbours[l] = s.count[l] - 1
		others := float32(g.Neighbours[l])
		for axis := range v {
			own := rules.Velocities[axis][g.First+l]
			if v[axis] = own; others > 0 {
				share := 1 / others
				a := float32(float32(s.offset[axis][l]*share) * rules.Cohesion)
				a += float32((float32((s.velocity[axis][l]-own)*share) - own) * rules.Alignment)
				a -= float32(positiveZero(s.push[axis][l]) * rules.Repulsion)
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
	*s = sums{}
}

// positiveZero hides the one trace of the zero terms that the vector kernels add and Go skips.
func positiveZero(x float32) float32 {
	if x == 0 {
		return 0
	}
	return x
}
