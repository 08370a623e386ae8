package script_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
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
	return runOnList(t, "route", body, func(soa.Entity) []stop {
		return []stop{{Wait: 1}, {Wait: 2, At: vec.Vec2{X: 5}}, {Wait: 3}}
	})
}

// runOnList is runOnRoute for any list, which may refer to its own entity. The entity also has an empty list "spare".
func runOnList[E any](t *testing.T, name, body string, initial func(e soa.Entity) []E) (lists [][]E, err error) {
	source := `return {writes = {"` + name + `", "spare"}, spawns = true, each = function(e) ` + body + ` end}`
	f := simtest.NewFolder(t, "a.lua", source)
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: f.Store})
	list := soa.List[E](s.World(), name)
	owner := s.World().Spawn(soa.List[E](s.World(), "spare").Zero())
	list.Add(owner, initial(owner))
	scripts := script.Module.Use(s)
	ref, _, err := script.Sources.Load(f.Store, "a.lua")
	simtest.Must(t, err)
	_, err = scripts.Add(ref)
	simtest.Must(t, err)
	err = s.Step(nil)
	for _, e := range new(soa.Query).With(list).AppendEntities(nil) {
		lists = append(lists, simtest.Get(t, list, e))
	}
	return lists, err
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
		`spawn{route = e.route}; e.route = {}`:                  {{one, two, three}, {}},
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
		`local last = e.route[3]; e.route:remove(); last.wait = 1`: "route[] has been replaced or removed",
		`local old = e.route; e.route = {}; old:insert({})`:        "route has been replaced or removed",
		`local at = e.route[1].at; e.route[1] = {}; at.x = 1`:      "route[].at has been replaced or removed",
		`e.route.copy()`:     "with a colon",
		`ipairs(e.route[1])`: "table expected",
	} {
		_, err := runOnRoute(t, body)
		simtest.Fails(t, err, want)
	}
}

func TestScriptLosesNoElement(t *testing.T) {
	one, two, three := stop{Wait: 1}, stop{Wait: 2, At: vec.Vec2{X: 5}}, stop{Wait: 3}
	for _, c := range []struct {
		body string
		want []stop
	}{
		{`e.route[1], e.route[2] = e.route[2], e.route[1]`, []stop{two, one, three}},
		{`local first = e.route[1]; e.route:remove(1); e.route:insert(first)`, []stop{two, three, one}},
		{`local r = e.route; r[1].at, r[2].at = r[2].at, r[1].at`, []stop{{Wait: 1, At: two.At}, {Wait: 2}, three}},
		{`e.spare = {{wait = 3}}; e.route, e.spare = e.spare, e.route; assert(#e.spare == 3)`, []stop{three}},
		{`local old = e.route; e.route = {}; e.route:insert(old[2])`, []stop{two}},
		{`local at = e.route[2].at; e.route:remove(1); at.x = 0`, []stop{{Wait: 2}, three}},
		{`local last = e.route[3]; e.route:insert(1, {}); last.wait = 1`, []stop{{}, one, two, one}},
		{`local s = e.route:remove(1); s.wait = 3; e.route:insert(s)`, []stop{two, three, three}},
		{`local s = e.route[1]:copy(); s.wait = 3; e.route[2] = s`, []stop{one, three, three}},
		{`assert(not pcall(function() e.route:insert("x") end))`, []stop{one, two, three}},
		{`assert(not pcall(function() e.route[4] = {wait = 0.5} end))`, []stop{one, two, three}},
		{`assert(not pcall(function() e.route[1] = {wait = 9, at = "x"} end))`, []stop{one, two, three}},
		{`assert(not pcall(function() e.route = {{}, "x"} end))`, []stop{one, two, three}},
		{`for i, s in ipairs(e.route) do s.wait = 4 - i; s.at.x = 0 end`, []stop{three, {Wait: 2}, one}},
		{`for _, s in pairs(e.route) do e.spare:insert(1, s) end; e.route = e.spare`, []stop{three, two, one}},
		{
			`local t = e.route:copy(); table.sort(t, function(a, b) return a.wait > b.wait end); e.route = t`,
			[]stop{three, two, one},
		},
	} {
		got, err := runOnRoute(t, c.body)
		simtest.Must(t, err)
		simtest.Equal(t, c.body, got[0], c.want)
	}
}

func TestScriptMovesElementsExactly(t *testing.T) {
	type point struct{ X, Y float64 }
	points, err := runOnList(t, "path", `e.path[1], e.path[2] = e.path[2], e.path[1]; e.path = e.path:copy()`,
		func(soa.Entity) []point { return []point{{X: 0.1}, {Y: 1e100}} })
	simtest.Must(t, err)
	simtest.Equal(t, "float64 vectors", points[0], []point{{Y: 1e100}, {X: 0.1}})

	var self, none soa.Entity
	body := `for _, pal in ipairs(e.pals) do e.spare:insert(pal) end; e.pals = e.spare:copy()`
	pals, err := runOnList(t, "pals", body, func(e soa.Entity) []soa.Entity {
		self = e
		return []soa.Entity{none, e, none}
	})
	simtest.Must(t, err)
	simtest.Equal(t, "entities", pals[0], []soa.Entity{none, self, none})

	type order struct{ Target soa.Entity }
	orders, err := runOnList(t, "orders", `e.orders[1] = e.orders:remove()`,
		func(e soa.Entity) []order { return []order{{Target: e}, {}} })
	simtest.Must(t, err)
	simtest.Equal(t, "a field that is no entity", orders[0], []order{{}})
}

// The script makes each change to the list and to a table of numbers, and keeps views across the changes.
func TestListFollowsATableThroughRandomChanges(t *testing.T) {
	changes := []string{
		`p[i], p[j] = p[j], p[i]; t[i], t[j] = t[j], t[i]`,
		`local s, n = p[i], t[i]; p:remove(i); table.remove(t, i); p:insert(j, s); table.insert(t, j, n)`,
		`if #t < 8 then p:insert(i, kept); table.insert(t, i, number) end`,
		`if #t > 2 then assert(p:remove(i).wait == table.remove(t, i)) end`,
		`fresh = fresh + 1; p[i] = {wait = fresh}; t[i] = fresh`,
		`kept, number = p[i], t[i]`,
		`e.route = p; p = e.route`,
	}
	random := rand.New(rand.NewPCG(4, 4))
	var body strings.Builder
	body.WriteString(`local p, t, fresh = e.route, {1, 2, 3}, 3; local kept, number = p[1], 1
		local function check()
			assert(#p == #t and kept.wait == number)
			for i, s in ipairs(p) do assert(s.wait == t[i]) end
		end`)
	for range 500 {
		fmt.Fprintf(&body, "\ndo local i, j = %d %% #t + 1, %d %% #t + 1; %s; check() end",
			random.IntN(840), random.IntN(840), changes[random.IntN(len(changes))])
	}
	_, err := runOnRoute(t, body.String())
	simtest.Must(t, err)
}

func TestScriptLoopsOverAndSortsAListOfVectors(t *testing.T) {
	body := `for _, point in ipairs(e.path) do point.y = 0 end
		e.path[1], e.path[2] = e.path[2], e.path[1]
		assert(e.path[1].x == 1 and e.path[2].x == 3)
		local points = e.path:copy()
		table.sort(points, function(a, b) return a.x < b.x end)
		e.path = points
		local first = e.path[1]
		e.path:remove(1)
		e.path:insert(first + e.path[2])`
	paths, err := runOnList(t, "path", body, func(soa.Entity) []vec.Vec3 {
		return []vec.Vec3{{X: 3, Y: 1}, {X: 1, Y: 1}, {X: 2, Y: 1}}
	})
	simtest.Must(t, err)
	simtest.Equal(t, "path", paths[0], []vec.Vec3{{X: 2}, {X: 3}, {X: 4}})
}
