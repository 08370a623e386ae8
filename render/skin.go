package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/baked"
)

type clipRef = asset.Ref[gfx.Clip]

// A skeleton is the device's copy of a [gfx.Skeleton], which its meshes share.
type skeleton struct {
	bones  rhi.Texture
	joints int
	names  []clipRef
	clips  []baked.Clip
	users  int              // meshes in the cache
	warned map[clipRef]bool // the clips that it lacks, and has been asked for
}

// useSkeleton counts one more user of a skeleton, and uploads it for the first.
func (c *cache) useSkeleton(source *gfx.Skeleton) *skeleton {
	s := c.skeletons[source]
	if s == nil {
		table, clips := baked.Of(source)
		s = &skeleton{joints: table.Joints, names: source.Clips(), clips: clips, warned: map[clipRef]bool{}}
		var err error
		s.bones, err = c.device.NewBones(table)
		c.err = cmp.Or(c.err, err)
		c.skeletons[source] = s
	}
	s.users++
	return s
}

// dropSkeleton undoes useSkeleton.
func (c *cache) dropSkeleton(source *gfx.Skeleton) {
	s := c.skeletons[source]
	s.users--
	if s.users == 0 {
		release(c.device, s.bones)
		delete(c.skeletons, source)
	}
}

// fillFrames converts poses. It has a fast path for the usual one: the same looping clip as the last, and no fade.
func (s *skeleton) fillFrames(out []baked.Frames, poses []gfx.Pose, unknown *clipRef) {
	var (
		clip    clipRef
		loop    baked.Loop // of clip; the zero value suits none, as it gives the rest pose
		hasLoop = true
	)
	out = out[:len(poses)]
	for i := range poses {
		p := &poses[i]
		if p.Clip != clip {
			clip = p.Clip
			loop, hasLoop = s.loop(clip)
		}
		if hasLoop && !p.Once && p.FromWeight == 0 {
			out[i] = baked.Frames{Now: loop.Place(p.Time)}
		} else {
			out[i] = s.frames(p, unknown)
		}
	}
}

func (s *skeleton) loop(clip clipRef) (baked.Loop, bool) {
	if i := slices.Index(s.names, clip); i >= 0 {
		return s.clips[i].Loop()
	}
	return baked.Loop{}, false
}

// frames returns a pose as the device takes it. A clip that the skeleton lacks is the rest pose, and is noted in
// unknown, unless it has had its warning.
func (s *skeleton) frames(p *gfx.Pose, unknown *clipRef) baked.Frames {
	f := baked.Frames{Now: s.place(p.Clip, p.Time, p.Once, unknown)}
	if p.FromWeight > 0 {
		f.Before = s.place(p.From, p.FromTime, p.FromOnce, unknown)
		f.Fade = min(p.FromWeight, 1)
	}
	return f
}

func (s *skeleton) place(clip clipRef, seconds float64, once bool, unknown *clipRef) float32 {
	if i := slices.Index(s.names, clip); i >= 0 {
		return s.clips[i].Place(seconds, once)
	}
	if clip != (clipRef{}) && clip != *unknown && !s.warned[clip] {
		*unknown = clip
	}
	return 0
}

// warnOfClip logs once that a mesh lacks a clip, if that is one.
func (c *cache) warnOfClip(m *mesh, clip clipRef) {
	if clip == (clipRef{}) || m.skeleton.warned[clip] {
		return
	}
	m.skeleton.warned[clip] = true
	quote := func(ref clipRef) string { return fmt.Sprintf("%q", c.store.Label(reflect.TypeOf(ref), ref.ID())) }
	var known []string
	for _, name := range m.skeleton.names {
		known = append(known, quote(name))
	}
	c.store.Log().Warn(fmt.Sprintf("the mesh %q has no clip %s, so it stays at rest; it has %s",
		c.store.Label(reflect.TypeFor[asset.Ref[gfx.Mesh]](), m.id), quote(clip),
		cmp.Or(strings.Join(known, ", "), "none")))
}
