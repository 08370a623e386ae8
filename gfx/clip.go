package gfx

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/vec"
)

// Clips turns the names of clips into references, with [asset.Kind.Named]. Such a reference is only a name: it means
// that clip of whichever [Skeleton] is drawn, so one reference serves many models.
var Clips = newClipKind()

func newClipKind() *asset.Kind[Clip] {
	kind := asset.NewKind(asset.KindConfig[Clip]{Name: "clip"})
	private.Of(kind).Labels = true
	return kind
}

// Clip is one motion of a [Skeleton], such as a walk. It lasts until its last key.
type Clip struct {
	Name   string // as given to Clips.Named
	Tracks []Track
}

// Track is the key frames of one joint. Each list of values is either empty, which leaves that part of the joint
// alone, or has a value for each time. Before the first key and after the last, the joint holds still.
type Track struct {
	Joint         int // its index among the joints given to [NewSkeleton]
	Interpolation Interpolation
	Times         []float32 // in seconds, from 0 up
	Positions     []vec.Vec3
	Rotations     []vec.Quat
	Scales        []vec.Vec3
}

// Interpolation says what a [Track] does between its keys.
type Interpolation uint8

// The interpolations, which are those of glTF.
const (
	LinearKeys Interpolation = iota // it goes straight from key to key, and turns the short way
	StepKeys                        // it holds each key until the next
	CubicKeys                       // each key has three values: the slope into it, the key, and the slope out
)

// check says what is wrong with a track for a skeleton of so many joints.
func (t *Track) check(joints int) error {
	switch {
	case t.Joint < 0 || t.Joint >= joints:
		return fmt.Errorf("its joint is %d, and there are %d joints", t.Joint, joints)
	case t.Interpolation > CubicKeys:
		return errors.New("its Interpolation has no known value")
	case len(t.Times) == 0:
		return errors.New("it has no keys")
	}
	var earliest float32
	for i, time := range t.Times {
		if usable := time >= earliest && time-time == 0; !usable {
			return fmt.Errorf("key %d is at %v s; times must be finite, and rise from 0 or more", i, time)
		}
		earliest = time
	}
	want := len(t.Times)
	if t.Interpolation == CubicKeys {
		want *= 3
	}
	for _, n := range []int{len(t.Positions), len(t.Rotations), len(t.Scales)} {
		if n != 0 && n != want {
			return fmt.Errorf("it has %d values, and its %d keys need %d", n, len(t.Times), want)
		}
	}
	badVector := func(v vec.Vec3) bool { return !finite(v) }
	badQuat := func(q vec.Quat) bool { return !finite(vec.Vec3{X: q.Dot(q)}) }
	if slices.ContainsFunc(t.Positions, badVector) || slices.ContainsFunc(t.Scales, badVector) ||
		slices.ContainsFunc(t.Rotations, badQuat) {
		return errors.New("one of its values is not finite")
	}
	return nil
}

func finite(v vec.Vec3) bool { return v.Sub(v) == vec.Vec3{} }

// A moment is a time in a clip. Where a track jumps, the moment just before differs from the time itself.
type moment struct {
	time       float32
	justBefore bool
}

// A segment is where a moment lies among the keys of a track.
type segment struct {
	from, to int     // keys, which are the same where the track holds still
	share    float32 // of the way between them
	seconds  float32 // between them
}

func (t *Track) segmentAt(m moment) segment {
	next := sort.Search(len(t.Times), func(i int) bool {
		return t.Times[i] > m.time || m.justBefore && t.Times[i] == m.time
	})
	from := max(0, next-1)
	if next == 0 || next == len(t.Times) || t.Interpolation == StepKeys {
		return segment{from: from, to: from}
	}
	seconds := t.Times[next] - t.Times[from]
	return segment{from: from, to: next, share: (m.time - t.Times[from]) / seconds, seconds: seconds}
}

// apply sets those parts of a joint that the track has values for.
func (t *Track) apply(j *Joint, m moment) {
	s := t.segmentAt(m)
	if len(t.Positions) > 0 {
		j.Position = t.vector(t.Positions, s)
	}
	if len(t.Scales) > 0 {
		j.Scale = t.vector(t.Scales, s)
	}
	if len(t.Rotations) > 0 {
		j.Rotation = t.rotation(s)
	}
}

func (t *Track) vector(values []vec.Vec3, s segment) (sum vec.Vec3) {
	if t.Interpolation != CubicKeys {
		return values[s.from].Lerp(values[s.to], s.share)
	}
	for _, term := range s.hermite() {
		sum = sum.Add(values[term.index].Scale(term.weight))
	}
	return sum
}

func (t *Track) rotation(s segment) vec.Quat {
	if t.Interpolation != CubicKeys {
		return t.Rotations[s.from].Normalize().Slerp(t.Rotations[s.to].Normalize(), s.share)
	}
	var sum vec.Quat
	for _, term := range s.hermite() {
		q := t.Rotations[term.index]
		sum.X += float32(q.X * term.weight)
		sum.Y += float32(q.Y * term.weight)
		sum.Z += float32(q.Z * term.weight)
		sum.W += float32(q.W * term.weight)
	}
	return sum.Normalize()
}

// A term is one value of a cubic track, and how much it counts.
type term struct {
	index  int
	weight float32
}

// hermite returns the terms of a cubic Hermite spline.
func (s segment) hermite() [4]term {
	const slopeIn, key, slopeOut, perKey = 0, 1, 2, 3
	done, left := s.share, 1-s.share
	return [4]term{
		{index: perKey*s.from + key, weight: left * left * (1 + float32(2*done))},
		{index: perKey*s.from + slopeOut, weight: left * left * done * s.seconds},
		{index: perKey*s.to + key, weight: done * done * (1 + float32(2*left))},
		{index: perKey*s.to + slopeIn, weight: -done * done * left * s.seconds},
	}
}
