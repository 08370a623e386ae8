package gfx_test

import (
	"math"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/vec"
)

var slide = gfx.Clips.Named("slide")

// sliding returns a clip that moves joint 0 along X, by 1 from each key to the next.
func sliding(interpolation gfx.Interpolation, times ...float32) gfx.Clip {
	track := gfx.Track{Interpolation: interpolation, Times: times}
	for i := range times {
		track.Positions = append(track.Positions, vec.Vec3{X: float32(i)})
	}
	return gfx.Clip{Name: "slide", Tracks: []gfx.Track{track}}
}

func TestFaultySkeletonsAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	root := []gfx.Joint{{}}
	withTrack := func(track gfx.Track) []gfx.Clip { return []gfx.Clip{{Name: "a", Tracks: []gfx.Track{track}}} }
	notFinite := gfx.Track{Times: []float32{0}, Rotations: []vec.Quat{{W: nan}}}
	for want, c := range map[string]struct {
		joints []gfx.Joint
		clips  []gfx.Clip
	}{
		"there are 0 joints":                  {},
		"there are 1025 joints":               {joints: make([]gfx.Joint, 1025)},
		"the parent of joint 1 is 1":          {joints: []gfx.Joint{{}, {Parent: 1}}},
		"joint 0 is flat":                     {joints: []gfx.Joint{{Scale: vec.Vec3{X: 1}}}},
		"joint 0 has a pose that is not":      {joints: []gfx.Joint{{Position: vec.Vec3{X: nan}}}},
		`clip 1 is named "a"`:                 {root, []gfx.Clip{{Name: "a"}, {Name: "a"}}},
		`the clip "a": its joint is 1`:        {root, withTrack(gfx.Track{Joint: 1})},
		"it has no keys":                      {root, withTrack(gfx.Track{})},
		"key 1 is at 1 s":                     {root, []gfx.Clip{sliding(gfx.LinearKeys, 2, 1)}},
		"has 2 values, and its 2 keys need 6": {root, []gfx.Clip{sliding(gfx.CubicKeys, 0, 1)}},
		"one of its values is not finite":     {root, withTrack(notFinite)},
		"take over 65536 frames":              {root, []gfx.Clip{sliding(gfx.LinearKeys, 0, 1e38)}},
		"take over 1024 frames":               {make([]gfx.Joint, 1024), []gfx.Clip{sliding(gfx.LinearKeys, 0, 18)}},
	} {
		_, err := gfx.NewSkeleton(c.joints, c.clips...)
		simtest.Fails(t, err, want)
	}
}

func TestFaultySkinsAreNamed(t *testing.T) {
	skeleton, err := gfx.NewSkeleton([]gfx.Joint{{}})
	simtest.Must(t, err)
	for want, mesh := range map[string]gfx.Mesh{
		"Influences and no Skeleton":   {Influences: []gfx.Influence{{}}},
		"make it with NewSkeleton":     {Skeleton: new(gfx.Skeleton)},
		"0 influences for 1 vertices":  {Skeleton: skeleton},
		"vertex 0: it follows joint 1": {Skeleton: skeleton, Influences: []gfx.Influence{{Joints: [4]uint16{1}}}},
		"it has the weight -1":         {Skeleton: skeleton, Influences: []gfx.Influence{{Weights: [4]float32{-1}}}},
	} {
		mesh.Vertices = make([]gfx.Vertex, 1)
		_, err := gfx.Meshes.Add(asset.NewStore(nil), "a", &mesh)
		simtest.Fails(t, err, want)
	}
}

func TestStepsAreSharpAndOddTimesAreHarmless(t *testing.T) {
	skeleton, err := gfx.NewSkeleton([]gfx.Joint{{}}, sliding(gfx.StepKeys, 0, 0.301, 1))
	simtest.Must(t, err)
	for _, c := range []struct {
		time float64
		once bool
		want float32
	}{
		{time: 0.3009}, {time: 0.3011, want: 1}, {time: 0.9999, want: 1}, {time: 1}, {time: -0.5, want: 1},
		{time: 1e7 + 0.3009}, {time: 1e7 + 0.3011, want: 1}, {time: math.NaN()}, {time: math.Inf(1)},
		{time: 1, once: true, want: 2}, {time: math.Inf(1), once: true, want: 2}, {time: -0.5, once: true},
	} {
		if got := skeleton.Matrix(gfx.Pose{Clip: slide, Time: c.time, Once: c.once}, 0).Origin.X; got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

// The large mesh is bounded by way of a box for each joint, and the small one by its own vertices.
func TestBoundsHoldEveryPose(t *testing.T) {
	random := vec.NewRand(1, 0, 0, 0)
	joints := make([]gfx.Joint, 6)
	clip := gfx.Clip{Name: "slide"}
	for i := range joints {
		joints[i] = gfx.Joint{Parent: random.IntN(max(1, i)), Position: random.UnitVec3()}
		turns := []vec.Quat{vec.AxisAngle(random.UnitVec3(), 2), vec.AxisAngle(random.UnitVec3(), 2)}
		clip.Tracks = append(clip.Tracks, gfx.Track{Joint: i, Times: []float32{0, 5}, Rotations: turns})
	}
	skeleton, err := gfx.NewSkeleton(joints, clip)
	simtest.Must(t, err)
	for _, vertices := range []int{20, 5000} {
		mesh := &gfx.Mesh{Skeleton: skeleton}
		for range vertices {
			mesh.Vertices = append(mesh.Vertices, gfx.Vertex{Position: random.UnitVec3()})
			joint := uint16(random.IntN(len(joints)))
			mesh.Influences = append(mesh.Influences, gfx.Influence{Joints: [4]uint16{joint}})
		}
		gfx.Meshes.MustAdd(asset.NewStore(nil), "a", mesh)
		center, radius := mesh.Bounds()
		var furthest float32
		for range 100 {
			pose := gfx.Pose{Clip: slide, Time: float64(random.Range(0, 5))}
			for i, v := range mesh.Vertices {
				p := skeleton.Matrix(pose, int(mesh.Influences[i].Joints[0])).Point(v.Position)
				furthest = max(furthest, p.Sub(center).Length())
			}
		}
		if furthest > 1.0001*radius || furthest < radius/2 {
			t.Errorf("%d vertices go as far as %v, and the radius is %v", vertices, furthest, radius)
		}
	}
}
