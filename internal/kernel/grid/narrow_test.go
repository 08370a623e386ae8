package grid_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/vec"
)

const groups = 12

// A scene is some full groups, of which the first searches them all.
type scene struct {
	points grid.Points
	radii  [grid.Lanes]float32
	n      int // of the first group's points that search
}

// newScene puts half of the other points at the very edge of a searcher's reach.
func newScene(seed uint64) *scene {
	r, s := vec.NewRand(seed, 0, 0, 0), new(scene)
	scale := vec.Exp(r.Range(-20, 20))
	centre := r.UnitVec3().Scale(scale * float32(r.IntN(1000)))
	s.n = 1 + r.IntN(grid.Lanes)
	for lane := range s.radii {
		s.radii[lane] = scale * r.Range(0.01, 1)
	}
	for i := range (groups + 1) * grid.Lanes {
		p := centre.Add(r.UnitVec3().Scale(scale * r.Range(0, 2)))
		if lane := r.IntN(s.n); i >= grid.Lanes && i%2 == 0 {
			p = s.at(lane).Add(r.UnitVec3().Scale(s.radii[lane]))
		}
		for axis, x := range [3]float32{p.X, p.Y, p.Z} {
			s.points[axis] = append(s.points[axis], x)
		}
	}
	return s
}

func (s *scene) at(i int) vec.Vec3 {
	return vec.Vec3{X: s.points[0][i], Y: s.points[1][i], Z: s.points[2][i]}
}

// narrow returns the candidates of each vector.
func (s *scene) narrow(width int) (lists [][]int32) {
	var p grid.Pairing
	boxes, list := make([]grid.Box, groups), make([]int32, groups, groups+grid.Lanes)
	starts := make([]uint32, groups+1)
	for group := range groups {
		list[group] = int32(group)
		starts[group+1] = uint32((group + 1) * grid.Lanes)
		grid.Bounds(&boxes[group], &s.points, group*grid.Lanes, grid.Lanes)
	}
	for axis := range p.Lo {
		p.Lo[axis][0], p.Hi[axis][0] = boxes[0].Lo[axis], boxes[0].Hi[axis]
	}
	p.Reach[0] = slices.Max(s.radii[:]) * grid.Slack
	p.Pair(1, &grid.Groups{Boxes: boxes}, starts, list)

	n := grid.Narrowing{Len: s.n, Radii: &s.radii, Origin: boxes[0].Lo, Width: width}
	slots, start := make([]int32, 5*groups*grid.Lanes), uint32(0)
	n.Narrow(slots, &p, 0, &s.points, &s.points, starts)
	for _, end := range n.Ends[:grid.Lanes/width] {
		lists = append(lists, slots[start:end])
		start = end
	}
	return lists
}

func TestNarrowingKeepsEveryNeighbourAndAgreesWithItsTwin(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		set, kept, all := kernel.Active(), 0, 0
		width := max(4, set.Lanes())
		for seed := range uint64(300) {
			s := newScene(seed)
			lists := s.narrow(width)
			for lane := range s.n {
				for i := range groups * grid.Lanes {
					isNear := s.at(i).Sub(s.at(lane)).LengthSquared() < s.radii[lane]*s.radii[lane]
					if isNear && !slices.Contains(lists[lane/width], int32(i)) {
						t.Fatalf("seed %d: point %d lost its neighbour %d", seed, lane, i)
					}
				}
			}
			kept += len(lists[0])
			all += groups * grid.Lanes
			simtest.Must(t, kernel.Use(kernel.Go))
			want := s.narrow(width)
			simtest.Must(t, kernel.Use(set))
			if !slices.EqualFunc(lists, want, slices.Equal) {
				t.Fatalf("seed %d: got %v, and the twin %v", seed, lists, want)
			}
		}
		if kept > all*3/4 {
			t.Errorf("it kept %d of %d", kept, all)
		}
	})
}
