package script_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems/script/internal/lua"
)

const (
	overLimit = "a.lua:2: the script holds more than its limit of 256 MiB of memory"
	mebibyte  = `local big = "x" for i = 1, 20 do big = big .. big end `
)

func bytesOfAStep(t *testing.T, body string) uint64 {
	r := mustRun(t, inStep(body), 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	simtest.Must(t, r.step())
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAFarIndexIsCheap(t *testing.T) {
	if bytes := bytesOfAStep(t, "local cells = {} cells[20000000] = true"); bytes > 100_000 {
		t.Errorf("it took %d bytes", bytes)
	}
}

func TestArithmeticAndCallsAllocateNothing(t *testing.T) {
	allocations := func(turns string) float64 {
		r := mustRun(t, inStep(`local t = {1, 2, x = 3}
			local function f(a, ...) return a * 0.5, select("#", ...) end
			for i = 1, `+turns+` do
				for _, v in ipairs(t) do t.x = f(t.x, v) + math.sin(i) ^ 3 + #("abc"):sub(2, 2) end
				world.score = t.x
			end`), 1)
		return testing.AllocsPerRun(5, func() { simtest.Must(t, r.step()) })
	}
	if few, many := allocations("1"), allocations("1000"); many > few+10 {
		t.Errorf("one turn allocates %v times, and a thousand %v times", few, many)
	}
}

func TestMemoryIsLimitedWhereverItIsHeld(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills too much memory to emulate")
	}
	for name, body := range map[string]string{
		"one string":   `local s = "x" while true do s = s .. s end`,
		"under pcall":  `pcall(function() local s = "x" while true do s = s .. s end end)`,
		"table.concat": mebibyte + `local t = {} for i = 1, 1e5 do t[i] = big end table.concat(t)`,
		"keys":         mebibyte + `local t = {} for i = 1, 300 do t[i * 100] = {[big .. i] = true} end`,
		"upvalues": mebibyte + `local f for i = 1, 300 do local g, s = f, big .. i ` +
			`f = function() return g, s end end`,
		"the call stack": mebibyte + `local function f(s) return 1 + f(s .. "y") end f(big)`,
		"operands":       mebibyte + `local function f() return big .. "y" == f() end f()`,
		"new keys":       mebibyte + `local function f() return {[big .. "y"] = f()} end f()`,
		"print":          mebibyte + `local t = {} for i = 1, 1e5 do t[i] = big end print(unpack(t))`,
		"a filled gap":   `local t = {[6e7] = 1} table.insert(t, 1, 1)`,
		"arrays": `local row, t = {}, {} for i = 1, 1e4 do row[i] = i end ` +
			`for i = 1, 2e3 do t[i] = {unpack(row)} end`,
	} {
		t.Run(name, func(t *testing.T) {
			r, err := start(t, inStep(body))
			simtest.Must(t, err)
			simtest.Fails(t, r.step(), overLimit)
		})
	}
}

func TestWhatWaitsToBeSpawnedCounts(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills too much memory to emulate")
	}
	r, err := start(t, "return {spawns = true, step = function()\n"+mebibyte+
		"for i = 1, 300 do spawn{name = big .. i} end end}")
	simtest.Must(t, err)
	simtest.Fails(t, r.step(), overLimit)

	_, err = runOnRoute(t, `e.route = {[12e6] = {}}`)
	simtest.Fails(t, err, "10 million instructions")
}

func TestJoinedNumbersHoldNoSpareRoom(t *testing.T) {
	state := lua.NewState()
	program, err := lua.Compile("a.lua", strings.NewReader(`local digits, t = {}, {}
		for i = 1, 1e4 do digits[i] = 1 end
		for i = 1, 100 do t[i] = table.concat(digits) end return t`))
	simtest.Must(t, err)
	before := liveBytes()
	_, err = state.Run(program)
	simtest.Must(t, err)
	if held := liveBytes() - before; held > 5e6 {
		t.Errorf("strings of a million bytes hold %d", held)
	}
	runtime.KeepAlive(state)
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestGarbageAndSharedStringsDoNotCount(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills too much memory to emulate")
	}
	r := mustRun(t, inStep(mebibyte+`local t = {}
		for i = 1, 600 do t[i] = big world.score = #(big .. i) end`), 1)
	simtest.Equal(t, "the last length", r.score.Get(), 1<<20+3)
}

// The count is fixed, so a change to how memory is counted shows here.
func TestMemoryRunsOutAtTheSamePlaceWhateverRanBefore(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills too much memory to emulate")
	}
	r, err := start(t, inStep(mebibyte+`local t, first = {}, world.score == 0 `+
		`for i = 1, first and 70 or 1000 do t[i] = big .. i world.score = i end`))
	simtest.Must(t, err)
	simtest.Must(t, r.step())
	simtest.Fails(t, r.step(), overLimit)
	afterAStep := r.score.Get()

	r, err = start(t, r.Text("a.lua"))
	simtest.Must(t, err)
	r.score.Set(70)
	simtest.Fails(t, r.step(), overLimit)
	simtest.Equal(t, "the strings made", []float64{afterAStep, r.score.Get()}, []float64{285, 285})
}
