package live_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type frames struct {
	Status status
	Zones  []profiler.ZoneInfo
	Frames []profiler.Frame
	Report report.Report
}

type matches struct {
	Matches []struct {
		ID   int `json:",string"`
		Name string
	}
	Next int
}

type sample struct {
	Total       int
	IDs, Values []byte
	Axes        [][]byte
	Categories  []string
}

func unpack(column []byte) (numbers []float64) {
	for bits := range slices.Chunk(column, 8) {
		numbers = append(numbers, math.Float64frombits(binary.LittleEndian.Uint64(bits)))
	}
	return numbers
}

func TestTimelineOfAShownFrameOutlivesTheProfilersOwn(t *testing.T) {
	stage := start(t, herd(), 10)
	p := serve(t, stage.App)
	runInBackground(t, stage.App, skein.Loop{Lockstep: true})
	shown := ask[frames](p, "api/frames?from=0")
	frame := shown.Frames[len(shown.Frames)-1]
	for ask[frames](p, "api/frames").Report.Frames < frame.Number+5000 {
		continue
	}

	var names []string
	for _, s := range ask[[]profiler.Slice](p, fmt.Sprint("api/timeline?frame=", frame.Number)) {
		names = append(names, shown.Zones[s.Zone].Name)
		if s.Start < frame.Start || s.End > frame.Start+frame.Work {
			t.Errorf("%+v lies outside %+v", s, frame.FrameStats)
		}
	}
	if !slices.Contains(names, "shout"+markup) || !slices.Contains(names, "hear"+markup) {
		t.Errorf("the timeline has %q", names)
	}
	simtest.Equal(t, "events", int(shown.Report.Events[0].Count), shown.Status.Step)

	paused := p.control("pause")
	latest := ask[frames](p, fmt.Sprint("api/frames?from=", paused.Step-3)).Frames
	simtest.Equal(t, "count and first number", []int{len(latest), latest[0].Number}, []int{3, paused.Step - 3})
}

func TestCaptureIsOneThatProfileShowReads(t *testing.T) {
	p := watch(t, herd(), 10)
	paused := p.control("pause")
	_, file := send(p.request("api/capture"))
	r, err := report.ReadCapture(strings.NewReader(file))
	simtest.Must(t, err)
	simtest.Equal(t, "scenario", r.Scenario, "herd"+markup)
	simtest.Equal(t, "entities, workers and steps", []int{r.Entities, r.Workers, r.Steps}, []int{10, 2, paused.Step})
}

func TestWorldIsCountedByArchetypeAndComponent(t *testing.T) {
	type size struct {
		Name            string
		Components      []string
		Entities, Bytes int
	}
	const n = 200_000
	world := ask[struct{ Archetypes, Components []size }](watch(t, herd(), n), "api/world")
	simtest.Equal(t, "archetypes", world.Archetypes, []size{
		{Components: []string{"position", "velocity"}, Entities: n, Bytes: 24 * n},
		{Components: []string{"position", "name", markup, "route"}, Entities: 1, Bytes: 12 + 16 + 32 + 4000},
	})
	simtest.Equal(t, "components", world.Components, []size{
		{Name: "position", Entities: n + 1, Bytes: 12 * (n + 1)},
		{Name: "velocity", Entities: n, Bytes: 12 * n},
		{Name: "name", Entities: 1, Bytes: 16},
		{Name: markup, Entities: 1, Bytes: 32},
		{Name: "route", Entities: 1, Bytes: 4000},
		{Name: "marked", Entities: 2, Bytes: 8},
	})
}

func TestScheduleHasLevelsWaitsAndEvents(t *testing.T) {
	schedule := ask[struct {
		Systems []struct {
			Name  string
			Level int
			Waits []struct{ For string }
		}
		Events []struct{ Publishers, Listeners []string }
	}](watch(t, herd(), 1), "api/schedule")
	simtest.Equal(t, "systems", fmt.Sprint(schedule.Systems),
		"[{transform.move 1 []} {shout"+markup+" 2 [{transform.move}]}]")
	simtest.Equal(t, "events", fmt.Sprint(schedule.Events), "[{[shout"+markup+"] [hear"+markup+"]}]")
}

func TestSearchFindsByComponentNameAndID(t *testing.T) {
	p := watch(t, herd(), 200_000)
	const leader = "{200000 Leader " + markup + "}"
	for conditions, want := range map[string]string{
		"component=marked":              "[{199999 } " + leader + "]",
		"name=lEAD":                     "[" + leader + "]",
		"id=1234":                       "[{1234 }]",
		"id=1234&component=route":       "[]",
		"id=200001":                     "[]",
		"component=velocity&name=eader": "[]",
		"component=unheard":             "[]",
	} {
		simtest.Equal(t, conditions, fmt.Sprint(ask[matches](p, "api/search?"+conditions).Matches), want)
	}
}

func TestSearchMeetsEachEntityOnceWhileRowsAreReordered(t *testing.T) {
	const boids = 600
	p := watch(t, scenario.Flock(), boids)
	var ids []int
	for from := 0; from > 0 || ids == nil; {
		found := ask[matches](p, fmt.Sprint("api/search?component=boid&from=", from))
		for _, match := range found.Matches {
			ids = append(ids, match.ID)
		}
		from = found.Next
	}
	simtest.Equal(t, "matches", len(ids), boids)
	slices.Sort(ids)
	simtest.Equal(t, "different ones", len(slices.Compact(ids)), boids)
}

type entity struct {
	Found      bool
	Components []struct {
		Name   string
		Fields []struct{ Path, Value string }
		Length int
		Cut    bool
	}
}

func TestEntityShowsItsFieldsExactlyAndWithinBounds(t *testing.T) {
	leader := ask[entity](watch(t, herd(), 5), "api/entity?id=5")
	fields := func(i int) string { return fmt.Sprint(leader.Components[i].Fields) }
	simtest.Equal(t, "position", fields(0), "[{ [2, 20, 0]}]")
	simtest.Equal(t, "name", fields(1), `[{ "Leader `+markup+`"}]`)
	simtest.Equal(t, "vitals", fields(2), `[{mood "`+markup+`"} {tag 9223372036854775809} {friend 4}]`)
	route := leader.Components[3]
	simtest.Equal(t, "route", fmt.Sprint(route.Length, len(route.Fields), route.Cut), "1000 64 true")
}

func TestIDIsTheSpawnNumberEvenInAReusedSlot(t *testing.T) {
	stage := start(t, herd(), 5)
	position := transform.MotionOf(stage.World()).Position
	stage.World().Despawn(stage.World().Spawn(position.Zero()))
	stage.World().Spawn(position.With(vec.Vec3{X: 7}))
	p := serve(t, stage.App)
	runInBackground(t, stage.App, skein.Loop{Realtime: true})
	simtest.Equal(t, "the dead one is found", ask[entity](p, "api/entity?id=6&slot=7").Found, false)
	simtest.Equal(t, "its successor", ask[entity](p, "api/entity?id=7").Components[0].Fields[0].Value, "[7, 0, 0]")
}

func TestMapHasAllOfASmallWorld(t *testing.T) {
	p := watch(t, herd(), 2)
	speed := float64(float32(1e-3))
	speeds := unpack(ask[sample](p, "api/map?color=speed").Values)
	simtest.Equal(t, "speeds", speeds, []float64{speed, speed, math.NaN()})
	s := ask[sample](p, "api/map?color="+markup+".mood")
	simtest.Equal(t, "ids", unpack(s.IDs), []float64{0, 1, 2})
	simtest.Equal(t, "x", unpack(s.Axes[0]), []float64{0, 1, 0.5})
	simtest.Equal(t, "values", unpack(s.Values), []float64{math.NaN(), math.NaN(), 1})
	simtest.Equal(t, "categories", s.Categories, []string{"calm", markup})
}

func TestMapOfALargeWorldIsABoundedEvenAndSteadySample(t *testing.T) {
	const n = 199_999
	p := watch(t, herd(), n)
	s := ask[sample](p, "api/map?color=x")
	ids, xs, values := unpack(s.IDs), unpack(s.Axes[0]), unpack(s.Values)
	simtest.Equal(t, "total", s.Total, n+1)
	if len(ids) > 10_000 || len(ids) < 9_000 {
		t.Fatalf("the sample has %d entities", len(ids))
	}
	var odd, late int
	for i, id := range ids {
		if id < n && (xs[i] != id || values[i] != id) {
			t.Fatalf("entity %v is at %v, with the value %v", id, xs[i], values[i])
		}
		odd += int(id) % 2
		late += 2 * int(id) / n
	}
	if min(odd, late) < 4500 || max(odd, late) > 5500 {
		t.Errorf("%d of the sample are odd, and %d in the later half", odd, late)
	}
	simtest.Equal(t, "the same again", slices.Equal(unpack(ask[sample](p, "api/map").IDs), ids), true)
}

func TestMapPlacesAChildInTheWorld(t *testing.T) {
	family := skein.Define(skein.Recipe[struct{}]{Name: "family", Setup: func(stage *skein.Stage, _ *struct{}) error {
		transform.Placing.Use(stage.Schedule())
		poses := transform.PosesOf(stage.World())
		parent := poses.Spawn(transform.At(vec.Vec3{X: 10, Y: 20, Z: 30}))
		return poses.Attach(poses.Spawn(transform.At(vec.Vec3{X: 1, Y: 2, Z: 3})), parent)
	}})
	s := ask[sample](watch(t, family, 2), "api/map")
	child := slices.Index(unpack(s.IDs), 1)
	place := []float64{unpack(s.Axes[0])[child], unpack(s.Axes[1])[child], unpack(s.Axes[2])[child]}
	simtest.Equal(t, "place", place, []float64{11, 22, 33})
}
