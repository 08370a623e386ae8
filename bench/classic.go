package bench

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/bench/internal/layout"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/internal/tool/stress"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// classic runs the well-known comparisons of data-oriented code with object-oriented code. It measures both sides.
func (l *lab) classic() error {
	l.page = chart.Page{Title: "Classic experiments: the usual way against Skein, both measured here."}
	for _, experiment := range []func() error{l.classicFrames, l.classicSpinners, l.classicUnits, l.classicFlocks} {
		if err := experiment(); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) classicFrames() error {
	table := [][]string{{"", "usual way", "Skein"}}
	for _, c := range []struct {
		id, label string
		items     int
	}{
		{"frame/transforms", "20,000 transforms", 20_000},
		{"frame/events", "4,000 queued events", 4000},
		{"frame/interpolate", "5,000 interpolated", 5000},
	} {
		r, err := frameBenchmarks[slices.IndexFunc(frameBenchmarks, func(b benchmark) bool { return b.id == c.id })].measure(l.ctx, l.flags.rounds(21))
		if err != nil {
			return err
		}
		frameMS := func(itemNS float64) string { return chart.Short(itemNS * float64(c.items) / 1e6) }
		table = append(table, []string{c.label, frameMS(r.BaselineNS), frameMS(r.OursNS)})
		for i, ns := range []float64{r.BaselineNS, r.OursNS} {
			l.Rows = append(l.Rows, row{Experiment: "classic", Workload: c.id, Layout: []string{"usual", "skein"}[i], Entities: c.items, NS: ns})
		}
	}
	const n = 20_000
	var objects []interface{ Update() }
	p := transform.PosesOf(soa.NewWorld())
	theirs := weigh(func() {
		objects = make([]interface{ Update() }, n)
		for i := range objects {
			objects[i] = new(object)
		}
	})
	ours := weigh(func() {
		for range objects {
			p.Spawn(transform.At(vec.Vec3{}), p.Velocity.Zero())
		}
	})
	runtime.KeepAlive(objects)
	runtime.KeepAlive(p)
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: "Milliseconds a frame", Table: table, Notes: []string{
		fmt.Sprintf("The usual ways are virtual calls, closures and mathgl. "+
			"The transforms take %+.0f%% memory in Skein, spare rows included.", 100*(ours/theirs-1)),
	}})
	return nil
}

// classicUnits pits two kinds of unit behind an interface against two archetypes.
func (l *lab) classicUnits() error {
	const frames = 1000
	contenders := []layout.Layout{layout.All[0], layout.All[len(layout.All)-1]}
	table := [][]string{{"of each kind", "inheritance", "ECS", "speed-up"}}
	plot := chart.Chart{Title: "units", X: chart.Axis{Label: "run"}, Y: chart.Axis{Label: "ms for 1,000 frames", Log: true}}
	for _, each := range []int{1000, 10_000, 100_000} {
		var times [2][]float64
		stores := []layout.Store{contenders[0].New(2 * each), contenders[1].New(2 * each)}
		for run := range l.flags.rounds(5) {
			for i, store := range stores {
				start := time.Now()
				for frame := 0; frame < frames && l.ctx.Err() == nil; frame++ {
					store.Branch()
				}
				times[i] = append(times[i], time.Since(start).Seconds()*1e3)
				plot.Add(fmt.Sprint(table[0][i+1], " ", chart.Short(float64(each))), chart.Point{X: float64(run + 1), Y: times[i][run]})
			}
		}
		if err := l.ctx.Err(); err != nil {
			return err
		}
		var rows []row
		for i, ms := range times {
			scale := 1e6 / float64(frames*2*each)
			rows = append(rows, row{Experiment: "classic", Workload: "units", Layout: contenders[i].Name, Entities: 2 * each, Workers: 1, NS: quartile(ms, 2) * scale, Lo: quartile(ms, 1) * scale, Hi: quartile(ms, 3) * scale})
		}
		if err := sameChecksums(rows, func(i int) uint64 { return layout.Checksum(stores[i], 2*each) }); err != nil {
			return err
		}
		l.Rows = append(l.Rows, rows...)
		table = append(table, []string{fmt.Sprint(each), fmt.Sprintf("%.1f", quartile(times[0], 2)), fmt.Sprintf("%.1f", quartile(times[1], 2)), fmt.Sprintf("%.1fx", rows[0].NS/rows[1].NS)})
	}
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: "Two kinds of unit: milliseconds for 1,000 frames, on 1 worker", Table: table, Charts: []chart.Chart{plot}})
	return nil
}

func (l *lab) classicFlocks() error {
	table := [][]string{{"frames a second", "all pairs", "Skein's grid"}}
	pairs := skein.Define(skein.Recipe[struct{}]{Name: "all pairs", Setup: setUpAllPairs})
	for _, fps := range []int{30, 60} {
		cells := []string{fmt.Sprint(fps)}
		for _, s := range []*skein.Scenario{pairs, scenario.Flock()} {
			subject := stress.Subject{
				Scenario: s,
				Config:   skein.Config{Seed: 1},
				Budget:   time.Second / time.Duration(fps),
				Warmup:   stress.DefaultWarmup,
			}
			search := stress.Search{
				Budget:        1e3 / float64(fps),
				Least:         300,
				Most:          skein.MaxEntities,
				Memory:        machine.AvailableMemory() / 2,
				Frames:        20,
				ConfirmFrames: 100,
				Try:           subject.Try,
			}
			r, err := search.Run(l.ctx)
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprint(r.MaxEntities))
			last := r.Trials[len(r.Trials)-1]
			l.Rows = append(l.Rows, row{
				Experiment: "classic",
				Workload:   fmt.Sprint("most-boids-at-", fps),
				Layout:     s.Name(),
				Entities:   r.MaxEntities,
				Workers:    last.Workers,
				NS:         last.P50 * 1e6 / float64(last.Entities),
			})
		}
		table = append(table, cells)
	}
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: "The most boids whose 99th percentile holds over 100 frames, on all workers", Table: table})
	return nil
}

// setUpAllPairs is the flock's rules in plain Go, with every boid looking at every other
// in open space.
func setUpAllPairs(stage *skein.Stage, _ *struct{}) error {
	s, m := flock.Module.Defaults(), transform.Moving.Use(stage.Schedule())
	side, random := flock.BoxFor(stage.Entities(), 4, s.Radius, false).X, vec.NewRand(1, 0, 0, 0)
	for range stage.Entities() {
		p := vec.Vec3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}
		stage.World().Spawn(m.Position.With(p.Scale(side)), m.Velocity.With(random.UnitVec3().Scale(s.MinSpeed)))
	}
	var q soa.Query
	position, velocity := soa.Read(&q, m.Position), soa.Write(&q, m.Velocity)
	var before []boid
	var rows []soa.Row
	body := func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			n, offset, sum, push := 0, vec.Vec3{}, vec.Vec3{}, vec.Vec3{}
			for j, own := 0, before[i].position; j < len(before); j++ {
				if d := before[j].position.Sub(own); d.LengthSquared() < s.Radius*s.Radius && j != i {
					n, offset, sum = n+1, offset.Add(d), sum.Add(before[j].velocity)
					push = push.Add(d.Scale(max(0, 1-d.LengthSquared()/(s.Personal*s.Personal))))
				}
			}
			velocity.Set(rows[i], steer(&s, before[i].velocity, n, offset, sum, push))
		}
	}
	stage.Schedule().Run("steer", q.Access(), func(ctx systems.Context) error {
		before, rows = before[:0], rows[:0]
		for row := range q.Rows() {
			before = append(before, boid{position: position.Get(row), velocity: velocity.Get(row)})
			rows = append(rows, row)
		}
		q.For(ctx.Worker(), len(rows), body)
		return nil
	}).Before(transform.Move)
	return nil
}
