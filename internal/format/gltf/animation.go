package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

var interpolations = map[string]gfx.Interpolation{
	"":            gfx.LinearKeys,
	"LINEAR":      gfx.LinearKeys,
	"STEP":        gfx.StepKeys,
	"CUBICSPLINE": gfx.CubicKeys,
}

// A target is what one channel moves.
type target struct {
	node whole
	path string
}

// readAnimations makes a clip of each sound animation. One whose name is empty or taken is named after its index.
func (r *reader) readAnimations() {
	named := map[string]bool{}
	for i, text := range r.Animations {
		r.enter("animations", i)
		var from animation
		if !r.attempt("the clip is left out", func() { r.decode("it", text, &from) }) {
			continue
		}
		clip := gfx.Clip{Name: cmp.Or(from.Name, fmt.Sprint("animation ", i))}
		for named[clip.Name] {
			clip.Name = fmt.Sprint(clip.Name, " ", i)
		}
		if from.Name != "" && clip.Name != from.Name {
			r.warn("the name %.60q is taken, so this clip is %.80q", from.Name, clip.Name)
		}
		named[clip.Name] = true
		consequence := fmt.Sprintf("the clip %.60q is left out, so the model rests in its place", clip.Name)
		if r.attempt(consequence, func() { clip.Tracks = r.tracks(i, &from) }) {
			r.enter("animations", i)
			r.startAtZero(clip.Tracks)
			r.model.Clips = append(r.model.Clips, clip)
		}
	}
}

func (r *reader) tracks(index int, from *animation) (tracks []gfx.Track) {
	moved := map[target]bool{}
	for i := 0; i < len(from.Channels) && r.err == nil; i++ {
		r.enter(fmt.Sprintf("animations[%d].channels", index), i)
		if track, ok := r.track(from, &from.Channels[i], moved); ok {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// startAtZero delays a clip that has keys before 0 s. glTF forbids those, but Blender writes them for frames below 0.
func (r *reader) startAtZero(tracks []gfx.Track) {
	var start float32
	for _, t := range tracks {
		start = min(start, t.Times[0])
	}
	if start == 0 {
		return
	}
	r.warn("its first key is at %v s, so the clip is moved to start at 0", start)
	for _, t := range tracks {
		for i := range t.Times {
			t.Times[i] -= start
		}
	}
}

// track reads a channel, unless it moves something other than a node of the scene.
func (r *reader) track(a *animation, c *channel, moved map[target]bool) (t gfx.Track, ok bool) {
	if c.Target.Node == nil {
		r.warn("it moves no node, so it is ignored")
		return t, false
	}
	key := target{node: *c.Target.Node, path: c.Target.Path}
	if moved[key] {
		r.fail("an earlier channel moves the %.20s of nodes[%d] too", key.path, key.node)
	}
	moved[key] = true
	t.Joint = *pick(r, "nodes", r.placed, key.node)
	if int(c.Sampler) >= len(a.Samplers) {
		r.fail("the index %d is out of range, as the animation has %d samplers", c.Sampler, len(a.Samplers))
		return t, false
	}
	sampler := a.Samplers[c.Sampler]
	t.Interpolation, ok = interpolations[sampler.Interpolation]
	if !ok {
		r.fail("there is no interpolation %.20q", sampler.Interpolation)
	}
	t.Times = r.keyTimes(sampler.Input)
	if key.path == "weights" { // Its keys still count towards the length of the clip.
		r.warn("it moves the weights of morph targets, which do not play")
	} else {
		r.keyValues(&t, key.path, sampler.Output)
	}
	return t, r.err == nil && t.Joint != importer.None
}

func (r *reader) keyTimes(input whole) []float32 {
	values := r.readFinite("its input", input, 1)
	if len(values) == 0 {
		r.fail("it has no keys")
	}
	times := make([]float32, len(values))
	earliest := math.Inf(-1)
	for i, time := range values {
		if time < earliest {
			r.fail("key %d is at %v s; times must rise", i, float32(time))
			break
		}
		times[i] = float32(time)
		earliest = time
	}
	return times
}

// keyValues fills in the list of a track that a path names.
func (r *reader) keyValues(t *gfx.Track, path string, output whole) {
	switch path {
	case "translation":
		t.Positions = r.keyVectors(output)
	case "scale":
		t.Scales = r.keyVectors(output)
	case "rotation":
		for x := r.readFinite("its output", output, 4); len(x) > 0; x = x[4:] {
			q := vec.Quat{X: float32(x[0]), Y: float32(x[1]), Z: float32(x[2]), W: float32(x[3])}
			if !fits(float64(q.Dot(q))) {
				r.fail("its output has %v, which is no rotation", q)
			}
			t.Rotations = append(t.Rotations, q)
		}
	default:
		r.fail("there is no path %.20q", path)
	}
	want := len(t.Times)
	if t.Interpolation == gfx.CubicKeys {
		want *= 3
	}
	if got := len(t.Positions) + len(t.Scales) + len(t.Rotations); got != want {
		r.fail("its output has %d elements, and its %d keys need %d", got, len(t.Times), want)
	}
}

func (r *reader) keyVectors(output whole) (vectors []vec.Vec3) {
	for x := r.readFinite("its output", output, 3); len(x) > 0; x = x[3:] {
		vectors = append(vectors, vec3(x))
	}
	return vectors
}
