package gfx

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/vec"
)

const (
	framesPerSecond = 60 // at least; each key gets a frame too

	maxJoints   = 1024
	maxFrames   = 1 << 16 // so that a float32 still tells 256 places between two frames
	maxMatrices = 1 << 20 // of 48 bytes each
)

// Joint is one bone of a [Skeleton], at rest. Zero fields mean defaults.
type Joint struct {
	Parent   int      // an earlier joint. Joint 0 is the root, and has none
	Position vec.Vec3 // in the parent's space, like the next two
	Rotation vec.Quat // the default is none
	Scale    vec.Vec3 // the default is 1, 1, 1

	// InverseBind takes a vertex from the mesh's space to the joint's. The default suits a mesh that was modelled in
	// the rest pose.
	InverseBind vec.Affine
}

// Skeleton is a tree of joints with its clips, baked into a table of matrices. Playing a clip then costs nothing for
// each joint, so a crowd that shares a mesh is one draw call. Any number of meshes can share a skeleton. It never
// changes once it is made, so any goroutine may use it.
type Skeleton struct {
	frames
	names []asset.Ref[Clip] // of the baked clips
}

// frames is what the renderer reads. The alias keeps the embedded field unexported.
type frames = baked.Holder

// NewSkeleton bakes clips, with a frame at each key and at least 60 frames a second. It takes up to 1,024 joints,
// 65,536 frames in all, and 1,048,576 joints times frames, which is 48 MiB. It keeps none of the slices.
func NewSkeleton(joints []Joint, clips ...Clip) (*Skeleton, error) {
	rest, err := completeJoints(joints)
	if err != nil {
		return nil, err
	}
	s := new(Skeleton)
	limit := min(maxFrames, maxMatrices/len(rest))
	total := 1 // the rest pose
	moments := make([][]moment, len(clips))
	named := map[string]bool{}
	for i := range clips {
		clip := &clips[i]
		if clip.Name == "" || named[clip.Name] {
			return nil, fmt.Errorf("clip %d is named %q; give each a name of its own", i, clip.Name)
		}
		named[clip.Name] = true
		for j := range clip.Tracks {
			if err := clip.Tracks[j].check(len(rest)); err != nil {
				return nil, fmt.Errorf("track %d of the clip %.60q: %w", j, clip.Name, err)
			}
		}
		moments[i] = clip.moments(limit - total)
		if moments[i] == nil {
			return nil, fmt.Errorf("the clips up to %.60q take over %d frames, which is the limit for %d joints",
				clip.Name, limit, len(rest))
		}
		total += len(moments[i])
		s.names = append(s.names, Clips.Named(clip.Name))
	}
	s.frames = bake(rest, clips, moments, total)
	table, _ := baked.Of(s)
	for i, m := range table.Matrices {
		if !finite(m.X) || !finite(m.Y) || !finite(m.Z) || !finite(m.Origin) {
			return nil, fmt.Errorf("joint %d has a pose that is not finite", i%len(rest))
		}
	}
	return s, nil
}

// completeJoints checks joints, and returns a copy with the defaults filled in.
func completeJoints(joints []Joint) ([]Joint, error) {
	if len(joints) == 0 || len(joints) > maxJoints {
		return nil, fmt.Errorf("there are %d joints, and a skeleton takes from 1 to %d", len(joints), maxJoints)
	}
	joints = slices.Clone(joints)
	for i := range joints {
		j := &joints[i]
		if i > 0 && (j.Parent < 0 || j.Parent >= i) {
			return nil, fmt.Errorf("the parent of joint %d is %d; put each joint after its parent", i, j.Parent)
		}
		j.Rotation = j.Rotation.Normalize()
		j.Scale = cmp.Or(j.Scale, vec.Vec3{X: 1, Y: 1, Z: 1})
	}
	placed := make([]vec.Affine, len(joints))
	placeJoints(placed, joints)
	for i := range joints {
		if joints[i].InverseBind != (vec.Affine{}) {
			continue
		}
		inverse, ok := placed[i].Inverse()
		if !ok {
			return nil, fmt.Errorf("joint %d is flat or not finite at rest; mend it, or give it an InverseBind", i)
		}
		joints[i].InverseBind = inverse
	}
	return joints, nil
}

// placeJoints sets each joint's matrix to the model's space.
func placeJoints(placed []vec.Affine, joints []Joint) {
	for i := range joints {
		j := &joints[i]
		placed[i] = vec.Compose(j.Position, j.Rotation, j.Scale)
		if i > 0 {
			placed[i] = placed[j.Parent].Mul(placed[i])
		}
	}
}

// moments returns those at which to bake a clip, or nil if they are more than limit.
func (c *Clip) moments(limit int) []moment {
	jumps := map[float32]bool{0: false} // by the time of each key
	for _, t := range c.Tracks {
		for i, time := range t.Times {
			jumps[time] = jumps[time] || i > 0 && (t.Interpolation == StepKeys || time == t.Times[i-1])
			if len(jumps) > limit {
				return nil
			}
		}
	}
	keys := make([]float32, 0, len(jumps))
	for time := range jumps {
		keys = append(keys, time)
	}
	slices.Sort(keys)

	moments := []moment{{}}
	for i, key := range keys[1:] {
		const slack = 0.01 // of a frame, so that rounding does not split keys that are just one frame apart
		from, gap := float64(keys[i]), float64(key-keys[i])
		pieces := math.Ceil(float64(gap*framesPerSecond) - slack)
		if float64(len(moments))+pieces > float64(limit) {
			return nil
		}
		for piece := 1.0; piece < pieces; piece++ {
			moments = append(moments, moment{time: float32(from + gap*piece/pieces)})
		}
		if jumps[key] {
			moments = append(moments, moment{time: key, justBefore: true})
		}
		moments = append(moments, moment{time: key})
	}
	if len(moments) > limit {
		return nil
	}
	return moments
}

// bake makes a table of so many frames in all.
func bake(rest []Joint, clips []Clip, moments [][]moment, total int) baked.Holder {
	table := baked.Table{Joints: len(rest), Matrices: make([]vec.Affine, 0, total*len(rest))}
	posed := make([]Joint, len(rest))
	placed := make([]vec.Affine, len(rest))
	addFrame := func(tracks []Track, m moment) {
		copy(posed, rest)
		for i := range tracks {
			tracks[i].apply(&posed[tracks[i].Joint], m)
		}
		placeJoints(placed, posed)
		for i := range placed {
			table.Matrices = append(table.Matrices, placed[i].Mul(rest[i].InverseBind))
		}
	}
	addFrame(nil, moment{})
	timings := make([]baked.Clip, len(clips))
	for i := range clips {
		first := len(table.Matrices) / len(rest)
		times := make([]float32, len(moments[i]))
		for j, m := range moments[i] {
			addFrame(clips[i].Tracks, m)
			times[j] = m.time
		}
		timings[i] = baked.NewClip(first, times)
	}
	return baked.Hold(table, timings)
}

// Clips returns the skeleton's clips, in the order that it was given them. Do not modify the slice.
func (s *Skeleton) Clips() []asset.Ref[Clip] { return s.names }

// Duration returns the length of a clip in seconds, or 0 if the skeleton lacks it.
func (s *Skeleton) Duration(clip asset.Ref[Clip]) float32 {
	i := slices.Index(s.names, clip)
	if i < 0 {
		return 0
	}
	_, clips := baked.Of(s)
	return clips[i].Duration()
}

// Matrix returns what a pose does to a vertex that follows one joint, just as it is drawn. Use it to draw something in
// a character's hand. A clip that the skeleton lacks gives the rest pose.
func (s *Skeleton) Matrix(p Pose, joint int) vec.Affine {
	table, clips := baked.Of(s)
	if joint < 0 || joint >= table.Joints {
		panic(fmt.Sprintf("gfx: there is no joint %d; give one from 0 to %d", joint, table.Joints-1))
	}
	place := func(clip asset.Ref[Clip], seconds float64, once bool) float32 {
		if i := slices.Index(s.names, clip); i >= 0 {
			return clips[i].Place(seconds, once)
		}
		return 0
	}
	return table.Matrix(baked.Frames{
		Now:    place(p.Clip, p.Time, p.Once),
		Before: place(p.From, p.FromTime, p.FromOnce),
		Fade:   min(p.FromWeight, 1),
	}, joint)
}

// Pose is a moment of one clip, which may be blended with a moment of another. The zero value is the rest pose.
type Pose struct {
	Time, FromTime float64         // in seconds, into Clip and into From
	Clip, From     asset.Ref[Clip] // the clip that plays, and the one that is fading out
	FromWeight     float32         // the share of From, from 0 to 1
	Once, FromOnce bool            // beyond its ends the clip holds still, and does not repeat
}
