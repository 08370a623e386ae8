package script_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script"
	"github.com/skein/skein/vec"
)

type stop struct {
	At   vec.Vec2
	Wait int64
}

// runOnRoute runs the body of a function each on an entity with a list of three stops, and returns the world's lists.
func runOnRoute(t *testing.T, body string) (routes [][]stop, err error) {
	f := simtest.NewFolder(t, "a.lua", `return {writes = {"route"}, spawns = true, each = function(e) `+body+` end}`)
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: f.Store})
	route := soa.List[stop](s.World(), "route")
	s.World().Spawn(route.With([]stop{{Wait: 1}, {Wait: 2, At: vec.Vec2{X: 5}}, {Wait: 3}}))
	scripts := script.Module.Use(s)
	ref, _, err := script.Sources.Load(f.Store, "a.lua")
	simtest.Must(t, err)
	_, err = scripts.Add(ref)
	simtest.Must(t, err)
	err = s.Step(nil)
	for _, e := range new(soa.Query).With(route).AppendEntities(nil) {
		routes = append(routes, simtest.Get(t, route, e))
	}
	return routes, err
}

func TestScriptChangesAList(t *testing.T) {
	one, two, three := stop{Wait: 1}, stop{Wait: 2, At: vec.Vec2{X: 5}}, stop{Wait: 3}
	for body, want := range map[string][][]stop{
		`e.route[1].at.y = #e.route; assert(e.route[4] == nil)`: {{{Wait: 1, At: vec.Vec2{Y: 3}}, two, three}},
		`e.route[4] = {wait = 4}`:                               {{one, two, three, {Wait: 4}}},
		`e.route:insert(1, e.route[2])`:                         {{two, one, two, three}},
		`e.route:insert(e.route:remove(2))`:                     {{one, three, two}},
		`while e.route:remove() do end`:                         {{}},
		`e.route = {e.route[3], {at = e.route[2].at}}`:          {{three, {At: two.At}}},
		`e.route = e.route`:                                     {{one, two, three}},
		`spawn{route = e.route}; e.route = {}`:                  {{}, {one, two, three}},
	} {
		got, err := runOnRoute(t, body)
		simtest.Must(t, err)
		simtest.Equal(t, body, got, want)
	}
}

func TestMistakesWithAListAreNamed(t *testing.T) {
	for body, want := range map[string]string{
		`e.route[5] = {}`:    "route takes an index from 1 to 4 here, and not 5",
		`e.route = 3`:        "route is a list, and cannot be 3",
		`e.route = {wait=1}`: "route takes an index",
		`e.route.insert(1)`:  "with a colon",
		`print(e.route.at)`:  "route is a list, and has no field",
		`local last = e.route[3]; e.route:remove(); last.wait = 1`: "route no longer has an element 3",
	} {
		_, err := runOnRoute(t, body)
		simtest.Fails(t, err, want)
	}
}
