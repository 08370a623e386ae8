package visibility

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/vec"
)

// A clock turns playbacks into the poses of one frame.
//
// A frame lies before the last step, as blended positions do. Times rise evenly within a step, so it can count back
// from a playback, and needs no copy of the one before.
type clock struct {
	now  float64 // the simulation's time in the frame, in seconds
	back float32 // how long before the playbacks' own time that is
}

func newClock(s *systems.Schedule, alpha float32) clock {
	if s.Steps() == 0 {
		return clock{}
	}
	back := float64(1-alpha) * s.Dt()
	c := clock{now: s.Time() - back}
	if _, advancing := animation.Module.Installed(s); advancing {
		c.back = float32(back)
	}
	return c
}

// stagger returns seconds that depend on the entity alone, and are spread evenly over the loop of any clip.
func stagger(e soa.Entity) float64 {
	const goldenRatio = 0x9e3779b97f4a7c15 // of 2⁶⁴, which makes this Fibonacci hashing
	return float64(int32(e.ID()*goldenRatio>>40)) / (1 << 14)
}

// play sets the pose of an entity that has a playback.
func (c *clock) play(pose *gfx.Pose, p *animation.Playback, e soa.Entity) {
	*pose = gfx.Pose{Clip: p.Clip, Time: p.Time - float64(c.back*p.EffectiveSpeed()), Once: p.Once}
	if p.Stagger && !p.Once {
		pose.Time += stagger(e)
	}
	fade := &p.Fade
	if weight := fade.Weight + c.back*fade.Rate; weight > 0 {
		pose.From = fade.Clip
		pose.FromTime = fade.Time - float64(c.back*fade.Speed)
		pose.FromOnce = fade.Once
		pose.FromWeight = vec.Min(weight, 1)
		if p.Stagger && !fade.Once {
			pose.FromTime += stagger(e)
		}
	}
}

// idle sets the pose of an entity that has no playback.
func (c *clock) idle(pose *gfx.Pose, clip asset.Ref[gfx.Clip], e soa.Entity) {
	*pose = gfx.Pose{Clip: clip, Time: c.now + stagger(e)}
}

// fillPoses sets the poses of the groups that are skinned, whose rows are in order.
func (c *clock) fillPoses(poses []gfx.Pose, rows []int32, groups []group, b *batch) {
	for _, g := range groups {
		if !g.skinned {
			continue
		}
		out, rows := poses[g.start:g.end], rows[g.start:g.end]
		if b.playbacks == nil {
			for i, row := range rows {
				c.idle(&out[i], g.idle, b.entities[row])
			}
			continue
		}
		for i, row := range rows {
			c.play(&out[i], &b.playbacks[row], b.entities[row])
		}
	}
}
