// Package cloud draws the worlds on which the neighbour index is measured and tested.
//
// The shapes differ in everything but the work that they need: in each, a point has on average about
// [Neighbours] others within [Radius], for any number of points above a few thousand.
package cloud

import (
	"math"

	"github.com/skein/skein/vec"
)

// A cloud is so dense that a point has about Neighbours others within Radius.
const (
	Radius     = 1
	Neighbours = 15

	density = Neighbours / (4 * math.Pi / 3) // in points per unit of volume
)

// A Shape is a distribution of points.
type Shape struct {
	Name  string
	About string // for a reader
	draw  func(random *vec.Rand, n float32) vec.Vec3
}

// The shapes.
var (
	Uniform     = Shape{Name: "uniform", About: "a uniform cloud", draw: uniform}
	FarClusters = Shape{Name: "far-clusters", About: "3 far clusters", draw: farClusters}
	Clusters    = Shape{Name: "clusters", About: "50 clusters", draw: clusters}
	Strays      = Shape{Name: "strays", About: "a cloud with 10% strays", draw: strays}
	Halo        = Shape{Name: "halo", About: "a core in a halo", draw: halo}
	Line        = Shape{Name: "line", About: "a diagonal line", draw: line}

	// Uneven is all but Uniform.
	Uneven = []Shape{FarClusters, Clusters, Strays, Halo, Line}
)

// Points returns n points, in an order that has nothing to do with where they lie.
func (s Shape) Points(n int) vec.Vec3s {
	random := vec.NewRand(1, 0, 0, 0)
	points := vec.Vec3s{X: make([]float32, n), Y: make([]float32, n), Z: make([]float32, n)}
	for i := range n {
		points.Set(i, s.draw(&random, float32(n)))
	}
	return points
}

// Probes returns count more points from the distribution of a cloud of n.
func (s Shape) Probes(count, n int) []vec.Vec3 {
	random := vec.NewRand(2, 0, 0, 0)
	probes := make([]vec.Vec3, count)
	for i := range probes {
		probes[i] = s.draw(&random, float32(n))
	}
	return probes
}

// inCube returns a point of a cube around the origin.
func inCube(random *vec.Rand, side float32) vec.Vec3 {
	return vec.Vec3{X: random.Range(-0.5, 0.5), Y: random.Range(-0.5, 0.5), Z: random.Range(-0.5, 0.5)}.Scale(side)
}

// inBell returns a normally distributed point. The deviation is such that n of them see on average
// the given density around them.
func inBell(random *vec.Rand, n, meanDensity float32) vec.Vec3 {
	deviation := vec.Cbrt(n/meanDensity) / (2 * math.SqrtPi)
	return vec.Vec3{X: random.Normal(), Y: random.Normal(), Z: random.Normal()}.Scale(deviation)
}

func uniform(random *vec.Rand, n float32) vec.Vec3 { return inCube(random, vec.Cbrt(n/density)) }

func farClusters(random *vec.Rand, n float32) vec.Vec3 {
	centers := [...]vec.Vec3{{X: -7000, Y: 300, Z: -2000}, {X: 5000, Y: 6000, Z: 900}, {X: 800, Y: -4000, Z: 9000}}
	return centers[random.IntN(len(centers))].Add(uniform(random, n/3))
}

func clusters(random *vec.Rand, n float32) vec.Vec3 {
	const count = 50
	ofCluster := vec.NewRand(3, 0, uint64(random.IntN(count)), 0)
	return inCube(&ofCluster, 20*vec.Cbrt(n)).Add(inBell(random, n/count, density))
}

// strays scatters a tenth of the points over 200 times the cloud's width. They have no neighbours, so
// the rest lie a little closer.
func strays(random *vec.Rand, n float32) vec.Vec3 {
	const share = 0.9
	p := uniform(random, n*share*share)
	if random.Float32() >= share {
		return p.Scale(200)
	}
	return p
}

// halo puts three tenths of the points around the core, at a density that falls with the square
// of the distance.
func halo(random *vec.Rand, n float32) vec.Vec3 {
	const share = 0.7
	if random.Float32() >= share {
		return random.UnitVec3().Scale(random.Range(0, 10*vec.Cbrt(n)))
	}
	return inBell(random, n*share, density/share)
}

func line(random *vec.Rand, n float32) vec.Vec3 {
	length := n * 2 * Radius / Neighbours
	along := vec.Vec3{X: 1, Y: 1, Z: 1}.Normalize().Scale(random.Range(-length/2, length/2))
	return along.Add(inCube(random, 0.1))
}
