package script_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type hit struct {
	Victim soa.Entity
	Damage int32
}

type rig struct {
	*systems.Schedule
	*script.Scripts
	*simtest.Folder
	transform.Motion
	score soa.Singleton[float64]
	e     soa.Entity
}

func start(t testing.TB, text string) (*rig, error) {
	f := simtest.NewFolder(t, "a.lua", text)
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: f.Store, Profiler: profiler.New(profiler.Config{})})
	r := &rig{Schedule: s, Scripts: script.Module.Use(s), Folder: f, Motion: transform.Moving.Use(s), score: soa.NewSingleton(s.World(), "score", 0.0)}
	systems.NewEvent[hit](s, "hit")
	r.e = s.World().Spawn(r.Position.Zero(), r.Velocity.With(vec.Vec3{X: 60}), r.Memory.Zero())
	ref, _, err := script.Sources.Load(f.Store, "a.lua")
	if err == nil {
		_, err = r.Add(ref)
	}
	return r, err
}

func (r *rig) step() error {
	r.Sample()
	return r.Step(nil)
}

func mustRun(t *testing.T, text string, steps int) *rig {
	t.Helper()
	r, err := start(t, text)
	for range steps {
		simtest.Must(t, err)
		err = r.step()
	}
	simtest.Must(t, err)
	return r
}

func TestScriptUsesComponentsEventsInputAndSpawning(t *testing.T) {
	r := mustRun(t, `return {
		reads = {"position"}, writes = {"velocity", "memory", "score"}, publishes = {"hit"}, spawns = true, before = {"transform.move"},
		each = function(e, dt)
			e.velocity = e.velocity * 2 + vec(0, 1, 0):cross(vec(-60, 0, 0))
			e.velocity.y = e.position.x
			e.memory.values[8], e.memory.target = math.pow(-3, 2), e
			if input.pressed("space") then publish("hit", {victim = e, damage = #entities("position") + 4}) end
		end,
		on = {hit = function(hit)
			world.score = hit.damage
			spawn{position = hit.victim.position, name = "spark"}
			despawn(hit.victim.memory.target)
		end},
	}`, 1)
	if at := simtest.Get(t, r.Position, r.e); at.Sub(vec.Vec3{X: 2, Z: 1}).Length() > 1e-6 {
		t.Errorf("the entity is at %v", at)
	}
	simtest.Equal(t, "memory", simtest.Get(t, r.Memory, r.e), script.Memory{Values: [8]float64{7: 9}, Target: r.e})
	r.Device().Press(systems.KeySpace)
	simtest.Must(t, r.step())
	simtest.Equal(t, "score, life and entities", fmt.Sprint(r.score.Get(), r.World().Alive(r.e), r.World().Len()), "5 false 1")
	simtest.Equal(t, "zone", strings.Contains(fmt.Sprint(r.Profiler().Capture().Zones), "script a.lua system"), true)
}

func TestOnlyComponentsCarryOverAndNumbersAreTheSameEverywhere(t *testing.T) {
	r := mustRun(t, `local calls = 0
		return {writes = {"score"}, step = function()
			calls = calls + 1
			world.score = world.score + calls * 1000 + math.sin(math.random()) + math.exp(math.random(3)) + math.atan2(1, 3)
		end}`, 3)
	simtest.Equal(t, "score", r.score.Get(), 3020.043601423502)
}

func TestErrorsGiveFileAndLine(t *testing.T) {
	if testing.Short() {
		t.Skip("its endless loops are too long to emulate")
	}
	each := func(body string) string {
		return "return {reads = {'position'}, writes = {'memory'}, each = function(e)\n" + body + "\nend}"
	}
	for text, want := range map[string]string{
		each("while true do end"):                                      "a.lua:2: one call has run 10 million instructions",
		each("while true do pcall(function() while 1 do end end) end"): "10 million instructions",
		each("local function f() return 1 + f() end f()"):              "stack overflow",
		each("e.position.x = 1"):                                       "a.lua:2: position can only be read",
		each("local v = e.velocity"):                                   `a.lua:2: "velocity" is not declared`,
		each("e.memory.value = 1"):                                     "a.lua:2: memory has no field value; it has values, target",
		each("e.memory.values[9] = 1"):                                 "has the elements 1 to 8",
		each("e.memory.target = 'x'"):                                  "a.lua:2: memory.target cannot be x",
		each("count = 1"):                                              "a.lua:2: the global count would not outlast the step",
		each("math.kept = 1"):                                          "a.lua:2: ",
		each("despawn(e)"):                                             "need spawns = true",
		each("if x = 1 then end"):                                      `a.lua:2: syntax error near "="`,
		each("assert(io or os or require or dofile or load or loadstring or getfenv or coroutine or string.rep, 'closed')"): "a.lua:2: closed",
		"return {reads = {'place'}}": `a.lua: reads lists "place"`, "return {eech = 1}": `has the key "eech"`, "": "must end by returning a table",
		"return {after = {'nothing'}}": "no such system", "while true do end": "a.lua:1: one call has run",
	} {
		r, err := start(t, text)
		if err == nil {
			err = r.step()
		}
		simtest.Fails(t, err, want)
	}
}

func TestSavingReloadsAndAnErrorKeepsTheLastGoodVersion(t *testing.T) {
	r := mustRun(t, `return {writes = {"score"}, step = function() world.score = world.score + 1 end}`, 1)
	for text, want := range map[string]string{"return {\n(": "a.lua:2: ", "return {reads = {1}}": "list of names", "return {step = function()\n\nerror('oops') end}": "a.lua:3: oops"} {
		before := r.score.Get()
		r.Put("a.lua", text)
		r.Refresh()
		simtest.Must(t, r.step())
		simtest.Must(t, r.step())
		r.Logged(want)
		simtest.Equal(t, "whether the old version runs", r.score.Get() > before, true)
	}
	r.Put("a.lua", `return {writes = {"velocity"}, each = function(e) e.velocity = {y = 7} end}`)
	r.Refresh()
	simtest.Must(t, r.step())
	simtest.Equal(t, "velocity", simtest.Get(t, r.Velocity, r.e), vec.Vec3{X: 60, Y: 7})
}

func FuzzScript(f *testing.F) {
	f.Add(`return {writes = {"memory"}, spawns = true, each = function(e) e.memory.values[1] = vec(1, 2):length() add(e, {tint = {r = 3}}) end}`)
	f.Add(`for i = 1, 3 do if i == 2 then goto next end local f = function() return i end ::next:: end return {}`)
	files, _ := filepath.Glob("testdata/lua51/*.lua")
	for _, file := range files {
		f.Add(withPrelude(f, readFile(f, file)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := start(t, text)
		if err == nil {
			err = r.step()
		}
		if err != nil && (!strings.Contains(err.Error(), "a.lua") || strings.Contains(err.Error(), "runtime error")) {
			t.Error(err)
		}
	})
}

func Example() {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	fuel := soa.Whole[float32](s.World(), "fuel")
	rocket := s.World().Spawn(fuel.With(10))

	burn := script.Sources.MustAdd(s.Assets(), "burn", &script.Source{File: "burn.lua", Text: `
		return {writes = {"fuel"}, each = function(e, dt) e.fuel = e.fuel - 60 * dt end}`})
	if _, err := script.Module.Use(s).Add(burn); err != nil {
		panic(err)
	}
	if err := s.Step(nil); err != nil {
		panic(err)
	}
	fmt.Println(fuel.Get(rocket))
	// Output: 9 true
}
