package main

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/vec"
)

// After this many seconds both portals crumble, so that every match ends.
const crumbling = 420

type match struct {
	Human  bool // on the left
	Steps  int32
	Lane   int32 // that the human has chosen
	Winner int8  // 1 for the left and 2 for the right
	Sides  [2]struct {
		Money  float32
		Portal int32
	}
}

// referee is the one system that buys, keeps the score and ends the match.
type referee struct {
	*game
	units   *soa.Query
	dialog  *soa.Query
	pressed *systems.Inbox[ui.Pressed]
	fates   *systems.Inbox[fate]
	cues    *systems.Publisher[audio.Cue]
	list    []soa.Entity
	match
}

func (g *game) addMatch() {
	access := g.Stage.World().NewAccess()
	access.Exclusive()
	r := &referee{game: g, units: access.Query().With(g.unit), pressed: g.ui.Pressed.Inbox(access, nil), fates: g.fates.Inbox(access, nil), cues: g.audio.Cue.Publisher(access)}
	r.dialog = access.Query().With(g.inDialog)
	r.start(false)
	g.match.Set(r.match)
	g.Schedule().Run("referee", access, r.run)
}

func (r *referee) start(human bool) {
	r.units.Despawn()
	r.dialog.Despawn()
	r.match = match{Human: human, Lane: 1}
	for side := range r.Sides {
		r.Sides[side].Money, r.Sides[side].Portal = 2*price, r.Portal
	}
}

func (r *referee) run(ctx systems.Context) error {
	random := ctx.Rand(soa.Entity{}, 0)
	if r.match = r.game.match.Get(); r.Armies > 0 {
		r.reinforce(ctx, &random)
	} else if r.Winner == 0 {
		r.score()
		r.pass(ctx, &random)
	}
	for _, p := range r.pressed.All() {
		r.obey(p.Action, &random)
	}
	r.game.match.Set(r.match)
	return nil
}

func (r *referee) score() {
	for _, f := range r.fates.All() {
		if enemy := &r.Sides[1-f.Side]; f.Arrived {
			enemy.Portal -= breeds[f.Kind].leak
		} else {
			enemy.Money += float32(32 / breeds[f.Kind].count)
		}
	}
	if left, right := r.Sides[0].Portal, r.Sides[1].Portal; min(left, right) <= 0 {
		if r.Winner = 1; left < right {
			r.Winner = 2
		}
		r.dialog.Despawn()
		r.cues.Publish(audio.Cue{Sound: r.end.ID(), Pitch: 1.3 - float32(0.3*float32(r.Winner))})
	}
}

func (r *referee) pass(ctx systems.Context, random *vec.Rand) {
	rate := int32(r.Schedule().Rate())
	r.Steps++
	for side := range uint8(2) {
		s := &r.Sides[side]
		if s.Money += float32(r.Income * (1 + float32(r.Steps/rate)/120) * ctx.Dt()); r.Steps > crumbling*rate && r.Steps%rate == 0 {
			s.Portal -= 1 + r.Portal/100
		}
		if computer := side == 1 || !r.Human; computer && s.Money >= price && random.IntN(int(rate)) == 0 {
			k, lane := r.choose(side, random)
			r.buy(side, k, lane, random)
		}
	}
}

// choose mostly counters the enemy that is nearest to its portal, and otherwise attacks.
func (r *referee) choose(side uint8, random *vec.Rand) (k kind, lane int) {
	k, lane = kind(random.IntN(int(kinds))), random.IntN(laneCount)
	if random.IntN(5) < 2 {
		return k, lane
	}
	nearest := r.reach / 2
	r.list = r.units.AppendEntities(r.list[:0])
	for _, e := range r.list {
		u, _ := r.unit.Get(e)
		if at, _ := r.Position.Get(e); u.Side != side && at.X*forward(side) < nearest {
			nearest, k, lane = at.X*forward(side), (u.Kind+1)%kinds, int(u.Track/r.apart+1.5)
		}
	}
	return k, lane
}

func (r *referee) buy(side uint8, k kind, lane int, random *vec.Rand) {
	if s := &r.Sides[side]; s.Money >= price && r.Winner == 0 {
		s.Money -= price
		if r.recruit(side, k, lane, 0, random); side == 0 && r.Human {
			r.cues.Publish(audio.Cue{Sound: r.bought.ID()})
		}
	}
}

func (r *referee) obey(action int32, random *vec.Rand) {
	switch {
	case action == menuAction && r.Human && r.Winner == 0:
		r.askToLeave()
	case action == stayAction:
		r.dialog.Despawn()
	case action == leaveAction:
		r.start(false)
	case action >= buyAction:
		r.buy(0, kind(action-buyAction), int(r.Lane), random)
	case action >= laneAction:
		r.Lane = action - laneAction
	case action == quitAction:
		r.Quit()
	default:
		r.start(action == playAction)
	}
}

// reinforce fills a stress test's field at first, and then makes up for its losses.
func (r *referee) reinforce(ctx systems.Context, random *vec.Rand) {
	for r.units.Count() < r.Armies {
		var out float32
		if ctx.Step() == 0 {
			out = random.Range(0, r.reach-4)
		}
		r.recruit(uint8(random.IntN(2)), kind(random.IntN(int(kinds))), random.IntN(r.lanes), out+random.Range(0, 2), random)
	}
}

func (g *game) addMetrics() {
	units := new(soa.Query).With(g.unit)
	g.AddMetric("winner", func() float64 { return float64(g.match.Get().Winner) })
	g.AddMetric("seconds", func() float64 { return float64(g.match.Get().Steps) / float64(g.Schedule().Rate()) })
	g.AddMetric("left_portal", func() float64 { return float64(g.match.Get().Sides[0].Portal) })
	g.AddMetric("right_portal", func() float64 { return float64(g.match.Get().Sides[1].Portal) })
	g.AddMetric("units", func() float64 { return float64(units.Count()) })
}
