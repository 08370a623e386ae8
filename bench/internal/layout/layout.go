// Package layout holds the same entities in several layouts, with the same loops written
// as well as each allows. Every loop gives the same bits in every layout.
package layout

import (
	"math"
	"math/rand/v2"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

const dt = float32(1) / 60

// entity is 128 bytes, with its hot fields first.
type entity struct {
	position, velocity vec.Vec3
	unit               unit
	radius             float32
	shape              shape
	matrix             vec.Affine
	force              vec.Vec3
	_                  [4]byte
}

type unit struct {
	flying uint32
	health float32
}

type shape struct {
	rotation vec.Quat
	scale    vec.Vec3
}

// EntitySize is the bytes of one entity's data.
const EntitySize = 128

func newEntity(i int) entity {
	r := vec.NewRand(1, 0, uint64(i), 0)
	draw := func() vec.Vec3 { return vec.Vec3{X: r.Range(-1, 1), Y: r.Range(-1, 1), Z: r.Range(-1, 1)} }
	axis := draw()
	return entity{
		position: draw().Scale(100), velocity: draw(), unit: unit{uint32(r.IntN(2)), r.Range(1, 9)}, radius: r.Range(1, 2),
		shape: shape{vec.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: 1}.Normalize(), draw()},
	}
}

// Store is entities in one layout, numbered from 0.
type Store interface {
	Integrate()
	Transform()
	Branch()
	Cull(f *spatial.Frustum) (visible int)
	Flock()
	Visit(order []int32)
	entity(i int) entity
}

// Layout is a way to store entities.
type Layout struct {
	Name, About string
	New         func(n int) Store
}

// All lists the layouts.
var All = []Layout{
	{"heap", "objects behind an interface, in allocation order", func(n int) Store { return newHeap(n, false) }},
	{"shuffled", "the same, scattered over the heap", func(n int) Store { return newHeap(n, true) }},
	{"aos", "an array of structs", newStructs},
	{"components", "an array for each component", newComponents},
	{"hot-cold", "two arrays of structs, one with the position, velocity and unit", newHotCold},
	{"soa", "an array for each scalar field", newFields},
	{"aosoa", "blocks of 16 entities, with an array for each field", newBlocks},
	{"sparse", "a sparse set for each component", newSets},
	{"skein", "package soa, with an archetype for each kind of unit", newWorld},
}

// Workload is a loop over entities.
type Workload struct {
	Name, About string
	Bytes       int // that it needs to read or write for each entity
	Run         func(s Store, in *Input)
}

// Input is what the loops of one size share.
type Input struct {
	Order   []int32
	Frustum spatial.Frustum
	Visible int // summed over all runs
}

// NewInput returns the input for n entities.
func NewInput(n int) Input {
	in := Input{Order: make([]int32, n), Frustum: spatial.Perspective(vec.Vec3{Z: 100}, vec.IdentityQuat(), 1, 1, 1, 170)}
	for i, at := range rand.New(rand.NewPCG(2, 2)).Perm(n) {
		in.Order[i] = int32(at)
	}
	return in
}

// Workloads lists the loops.
var Workloads = []Workload{
	{"integrate", "position += velocity*dt", 36, func(s Store, _ *Input) { s.Integrate() }},
	{"transform", "the same, and then a matrix from position, rotation and scale", 112, func(s Store, _ *Input) { s.Transform() }},
	{"branchy", "two kinds of unit, mixed at random, each with its own update", 24, func(s Store, _ *Input) { s.Branch() }},
	{"cull", "each sphere against a frustum", 16, func(s Store, in *Input) { in.Visible += s.Cull(&in.Frustum) }},
	{"flock", "steer by 8 fixed neighbours that lie nearby in the order of entities", 36, func(s Store, _ *Input) { s.Flock() }},
	{"random", "visit entities in a shuffled order, and read 16 fields of each", 68, func(s Store, in *Input) { s.Visit(in.Order) }},
}

// Checksum digests all that any loop writes.
func Checksum(s Store, n int) (sum uint64) {
	for i := range n {
		e := s.entity(i)
		for _, v := range [...]vec.Vec3{e.position, e.force, e.matrix.X, e.matrix.Y, e.matrix.Z, e.matrix.Origin, {X: e.unit.health}} {
			sum = sum*0x9e3779b97f4a7c15 + uint64(math.Float32bits(v.X))<<29 + uint64(math.Float32bits(v.Y))<<13 + uint64(math.Float32bits(v.Z))
		}
	}
	return sum
}

// The arithmetic of the loops. All of it inlines.

func advance(x *float32, speed float32) { *x += float32(speed * dt) }

func move(p, v *vec.Vec3) {
	p.X += float32(v.X * dt)
	p.Y += float32(v.Y * dt)
	p.Z += float32(v.Z * dt)
}

func walk(x *float32, speed float32, health *float32) {
	advance(x, speed)
	*health = float32(*health*0.5) + 3
}

func fly(y *float32, speed float32, health *float32) {
	advance(y, -speed)
	*health = 9 - *health
}

func act(p, v *vec.Vec3, u *unit) {
	if u.flying == 0 {
		walk(&p.X, v.X, &u.health)
	} else {
		fly(&p.Y, v.Y, &u.health)
	}
}

const neighbours = 8

// neighbour returns the k'th of i's, of which some are next to it and some a row or a layer away.
func neighbour(i, k, n int) int {
	if j := i + reach[k%neighbours]; j >= 0 && j < n {
		return j
	}
	return i
}

var reach = [neighbours]int{-331, -20, -19, -1, 2, 18, 21, 329}

func pull(force, own, position, velocity vec.Vec3) vec.Vec3 {
	return force.Add(position.Sub(own)).Add(velocity)
}

func appraise(position, velocity vec.Vec3, s shape, radius float32, flying uint32) float32 {
	q := s.rotation
	return position.X + position.Y + position.Z + velocity.X + velocity.Y + velocity.Z + (s.scale.X + s.scale.Y + s.scale.Z) + (q.X + q.Y + q.Z + q.W + radius + float32(int32(flying)))
}

func count(seen bool) int {
	if seen {
		return 1
	}
	return 0
}
