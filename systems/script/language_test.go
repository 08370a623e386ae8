package script_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skein/skein/internal/dev/simtest"
)

// These tests cover what the real Lua 5.1 cannot answer: what it leaves open, and where scripts differ on purpose.

func TestWhatLuaLeavesOpenIsFixed(t *testing.T) {
	for _, c := range []struct{ name, program, want string }{
		{
			"pairs visits indices in ascending order, and other keys as first set",
			`local t = {z = 1, [900] = 1, [0] = 1, a = 1, [40] = 1, 1}
			t.z = nil t[2 ^ 30] = 1 t[3] = 1 t.z = 1
			local keys = {} for k in pairs(t) do keys[#keys + 1] = k end show(unpack(keys))`,
			`1 3 40 900 "z" 0 "a" 1073741824`,
		},
		{
			"next finds the least index while a work list changes",
			`local t, taken = {[500] = 1, [300] = 1}, {}
			while next(t) do
				local k = next(t) t[k] = nil taken[#taken + 1] = k
				if k == 300 then t[700], t[100] = 1, 1 end
			end show(unpack(taken))`,
			"300 100 500 700",
		},
		{"length passes gaps", `local t = {1} t[10] = 1 local u = {1} u[900] = 1 show(#t, #u)`, "10 900"},
		{
			"sort is stable",
			`local t = {} for i = 1, 30 do t[i] = i end
			table.sort(t, function(a, b) return a % 2 < b % 2 end) show(t[1], t[2], t[15], t[16], t[30])`,
			"2 4 30 1 29",
		},
		{"zero has no sign", `local p, q = 1, 0 p, q = -q, p show(p .. " " .. q, 1 / p)`, `"0 1" -inf`},
		{"NaN has no sign", `show(0 / 0 .. "", -(0 / 0) .. "", ("%f"):format(0 / 0))`, `"nan" "nan" "nan"`},
		{
			"no address shows",
			`show(tostring({}), tostring(show), ("%s %s %s %s"):format({}, print, world, vec(1, 2)))`,
			`"a table" "a function" "a table a function a userdata [1 2]"`,
		},
		{
			"goto continues a loop, and makes new locals when it goes back",
			`for i = 1, 3 do if i == 2 then goto continue end local j = i show(j) ::continue:: end
			local fs = {}
			::again:: local n = #fs fs[n + 1] = function() return n end
			if n < 1 then goto again end show(fs[1](), fs[2]())`,
			"1\n3\n0 1",
		},
	} {
		simtest.Equal(t, c.name, inSkein(t, c.program), c.want+"\n")
	}
}

func TestWhatReleasedScriptsCouldDoStillWorksWhereLuaWouldFail(t *testing.T) {
	shown := inSkein(t, `local down = function(n) return n == 0 and "done" or down(n - 1) end
		show(down(3), table.concat({1, 2}, ",", 1, 10), ("%v %b %s"):format(1.5, 5, nil), tostring())`)
	simtest.Equal(t, "the answers", shown, `"done" "1,2" "1.5 101 nil" "nil"`+"\n")
}

// inStep returns a script that runs statements in each step, from its second line on.
func inStep(body string) string {
	return "return {writes = {'score'}, step = function()\n" + body + "\nend}"
}

func TestFormattingAnEntityGivesItsName(t *testing.T) {
	r := mustRun(t, `return {writes = {"memory"}, each = function(e) print(string.format("<%s>", e)) end}`, 1)
	r.Logged("<" + r.e.String() + ">")
}

func TestRandomTakesBoundsThatAFloat32CannotHold(t *testing.T) {
	r := mustRun(t, inStep("world.score = math.random(16777217, 16777217)"), 1)
	simtest.Equal(t, "the number", r.score.Get(), 16777217)
}

func TestAStoredNaNHasTheSameBitsEverywhere(t *testing.T) {
	for _, nan := range []string{"0 / 0", "-(0 / 0)", "math.sqrt(-1)"} {
		r := mustRun(t, inStep("world.score = "+nan), 1)
		simtest.Equal(t, nan, math.Float64bits(r.score.Get()), math.Float64bits(math.NaN()))
	}
}

// The exponents are eighths, so that square roots and products of long numbers give the true power.
func TestPowersAreTheNearestNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var program, want strings.Builder
	for range 1000 {
		x, eighths := math.Ldexp(0.5+random.Float64(), random.IntN(40)-20), random.IntN(700)-350
		root := new(big.Float).SetPrec(300).SetFloat64(x)
		root.Sqrt(root).Sqrt(root).Sqrt(root)
		power := big.NewFloat(1).SetPrec(300)
		for range max(eighths, -eighths) {
			power.Mul(power, root)
		}
		if eighths < 0 {
			power.Quo(big.NewFloat(1), power)
		}
		nearest, _ := power.Float64()
		base := strconv.FormatFloat(x, 'g', -1, 64)
		program.WriteString("show(('%.16e'):format(" + base + " ^ (" + strconv.Itoa(eighths) + " / 8)))\n")
		want.WriteString(`"` + strconv.FormatFloat(nearest, 'e', 16, 64) + "\"\n")
	}
	sameLines(t, "powers", inSkein(t, program.String()), want.String())
}

func TestFaultyProgramsAreRefusedWithTheirLine(t *testing.T) {
	for body, want := range map[string]string{
		"break":                         "no loop to break",
		"goto nowhere":                  "there is no visible label nowhere",
		"::a:: ::a::":                   "the label a is already defined",
		"goto a local x ::a:: x = 1":    "goto a jumps into the scope of a local",
		"return ...":                    "cannot use '...' outside a vararg function",
		"return 1e ":                    "malformed number",
		"string.len = nil":              "a library cannot be changed",
		"table.insert(math, 1)":         "a library cannot be changed",
		strings.Repeat("local x ", 201): "a function has more than 200 local variables",
		"return" + strings.Repeat(" - ", 6000) + "1": "this nests more than 5000 levels deep",
	} {
		r, err := start(t, inStep(body))
		if err == nil {
			err = r.step()
		}
		simtest.Fails(t, err, "a.lua:2: "+want)
	}
}

func TestAScriptMayBeSavedAsUTF16(t *testing.T) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(inStep(`world.score = #"é"`))
	simtest.Must(t, err)
	simtest.Equal(t, "the bytes of é", mustRun(t, text, 1).score.Get(), 2)
}

func TestAFirstLineWithAHashIsSkipped(t *testing.T) {
	r, err := start(t, "#!/usr/bin/env lua\r\n"+inStep("error('here')"))
	simtest.Must(t, err)
	simtest.Fails(t, r.step(), "a.lua:3: here")
}

// Each loop has too few turns to reach the limit by its statements alone.
func TestWorkThatGrowsWithItsSizeCountsTowardsTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it is too long to emulate")
	}
	const spendMost = "for i = 1, 9.8e6 do end "
	for name, body := range map[string]string{
		"equal strings":   mebibyte + `local same = big .. "" for i = 1, 1e3 do local _ = big == same end`,
		"ordered strings": mebibyte + `for i = 1, 1e3 do local _ = big < big end`,
		"next over cleared keys": `local t = {} for i = 1, 1e4 do t[i] = 1 end ` +
			`for i = 1, 1e4 - 1 do t[i] = nil end for i = 1, 1e4 do next(t) end`,
		"sort": `local t = {} for i = 1, 1e3 do t[i] = i end for i = 1, 1e4 do table.sort(t) end`,
	} {
		t.Run(name, func(t *testing.T) {
			r, err := start(t, inStep(spendMost+body))
			simtest.Must(t, err)
			simtest.Fails(t, r.step(), "10 million instructions")
		})
	}
}
