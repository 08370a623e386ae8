package tree_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/internal/tool/cloud"
	"github.com/skein/skein/vec"
)

// These tests count the points that single queries test, which the public packages do not tell.

func build(t *testing.T, points vec.Vec3s) *tree.Tree {
	built := tree.New(tree.Config{Owner: "test", ByRef: true})
	_, ok := built.Build(nil, pack.Split(nil, &grid.Points{points.X, points.Y, points.Z}, 0, points.Len()))
	simtest.Equal(t, "whether the points are finite", ok, true)
	return built
}

// cost returns the mean numbers of points that a query tests and finds.
func cost(built *tree.Tree, probes []vec.Vec3, filter tree.Filter) (tested, found float64) {
	for _, center := range probes {
		tested += float64(built.Find(center, filter, func(int, vec.Vec3) bool {
			found++
			return true
		}))
	}
	return tested / float64(len(probes)), found / float64(len(probes))
}

func TestNearestTestsFewPointsFromAnywhere(t *testing.T) {
	// From far outside, the corners of many boxes along a diagonal are nearer than any of their points.
	const k, mostInside, mostOutside = 10, 500, 1000
	n := simtest.Size(100_000, 10_000)
	check := func(what string, built *tree.Tree, probes []vec.Vec3, most float64) {
		tested, found := cost(built, probes, tree.Filter{Nearest: k})
		if found != k || tested < k || tested > most {
			t.Errorf("%s, a query tests %.0f points and finds %v", what, tested, found)
		}
	}
	random := vec.NewRand(1, 0, 0, 0)
	outside := make([]vec.Vec3, 300)
	for i := range outside {
		outside[i] = random.UnitVec3().Scale(1e5)
	}
	for _, shape := range append([]cloud.Shape{cloud.Uniform}, cloud.Uneven...) {
		built := build(t, shape.Points(n))
		check("in "+shape.About, built, shape.Probes(300, n), mostInside)
		check("far outside "+shape.About, built, outside, mostOutside)
	}

	// Ties go to the lowest indices, and finding those must not take a look at every duplicate.
	spots := cloud.Uniform.Probes(5, n)
	duplicates := cloud.Uniform.Points(n)
	for i := range n {
		duplicates.Set(i, spots[random.IntN(len(spots))])
	}
	built := build(t, duplicates)
	check("on duplicates", built, spots, mostInside)
	check("between duplicates", built, cloud.Uniform.Probes(300, n), mostInside)
	check("far outside duplicates", built, outside, mostOutside)
}

func TestWithinTestsFewPointsInAnyShape(t *testing.T) {
	n := simtest.Size(100_000, 10_000)
	for _, shape := range append([]cloud.Shape{cloud.Uniform}, cloud.Uneven...) {
		tested, found := cost(build(t, shape.Points(n)), shape.Probes(300, n), tree.Filter{Radius: cloud.Radius})
		if found < cloud.Neighbours*2/3 || tested < found || tested > 12*found {
			t.Errorf("in %s a query tests %.0f points and finds %.0f", shape.About, tested, found)
		}
	}
}

// The filter is that with which steer.avoid looks for obstacles.
func TestOneLargeFarSphereCostsOthersNothing(t *testing.T) {
	const n = 10_000
	inReach := tree.Filter{Radius: 2, Touching: true}
	measure := func(lastRadius float32) (tested, found float64) {
		centers := cloud.Uniform.Points(n)
		centers.Set(n-1, vec.Vec3{X: 1000})
		built := build(t, centers)
		built.SetRadii(nil, func(id int) float32 {
			if id == n-1 {
				return lastRadius
			}
			return 0.5
		})
		return cost(built, cloud.Uniform.Probes(300, n), inReach)
	}
	small, foundSmall := measure(0.5)
	large, foundLarge := measure(500)
	simtest.Equal(t, "the spheres found", foundLarge, foundSmall)
	// The large sphere may bring its own group along.
	if small < foundSmall || small > n/10 || large > small+grid.Lanes {
		t.Errorf("a query tests %.0f spheres beside a large one, and %.0f without", large, small)
	}
}

func TestIgnoredLayerThatLiesTogetherIsNotTested(t *testing.T) {
	const n = 20_000
	points := cloud.Uniform.Points(n)
	built := build(t, points)
	built.SetLayers(nil, func(id int) uint32 { return 1 << grid.One(points.X[id] > 5) })
	tested, found := cost(built, cloud.Uniform.Probes(300, n), tree.Filter{Nearest: 1, Ignore: 1})
	if found != 1 || tested > 400 {
		t.Errorf("a query for the nearest of the other layer tests %.0f points and finds %v", tested, found)
	}
}
