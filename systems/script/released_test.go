package script_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

// The first release ran these. For most, Lua 5.1 fails, gives no value or NaN, or leaves the answer open.
func TestReleasedScriptsKeepTheirAnswers(t *testing.T) {
	for _, c := range []struct{ name, program, want string }{
		{
			"length is the last index in use",
			`local t = {"a"} t[50], t[90] = "b", "c" local before = #t
			t[90] = nil table.insert(t, "d") show(before, #t, t[51], table.remove(t), #t)`,
			`90 51 "d" "d" 50`,
		},
		{
			"insert and remove shift across gaps",
			`local t = {"a", [50] = "b"} table.insert(t, 1, "c")
			local u = {"a", [50] = "b", [90] = "c"} table.remove(u, 1) table.remove(u, 80)
			show(t[2], t[51], #t, u[1], u[49], u[88], #u)`,
			`"a" "b" 51 nil "b" "c" 88`,
		},
		{
			"remove gives nil for nothing, and takes -1 for the last",
			`local t = {1, 2, 3} show(type(table.remove({})), table.remove(t, -1), #t)`,
			`"nil" 3 2`,
		},
		{
			"insert ignores further values",
			`local t = {"a"} table.insert(t, 1, unpack({"b", "c"})) show(unpack(t))`,
			`"b" "a"`,
		},
		{"concat may start before the table", `show(table.concat({1, 2}, ",", 0, 2))`, `"1,2"`},
		{"tonumber with a base takes any value", `show(tonumber(nil, 16), tonumber({}, 2))`, `nil nil`},
		{"case follows Unicode", `show(("élan"):upper(), ("ÀБ"):lower())`, `"ÉLAN" "àб"`},
		{
			"format has more directives, and wider ones",
			`show(("%t %.1F %b"):format(true, 1.5, -5), #("%-120s"):format("a"))`,
			`"true 1.5 -101" 120`,
		},
		{
			"pairs goes through a work list that grows",
			`local open, n = {k0 = true}, 0
			for k in pairs(open) do open[k] = nil n = n + 1 if n < 5000 then open["k" .. n] = true end end show(n)`,
			"5000",
		},
		{
			"a long queue drains from its front",
			`local q, sum = {}, 0 for i = 1, 1e5 do q[i] = i end
			while #q > 0 do sum = sum + table.remove(q, 1) end show(sum)`,
			"5000050000",
		},
		{
			"a long string grows by single bytes",
			`local s = "" for i = 1, 4e5 do s = s .. i % 10 end show(#s, s:sub(-3))`,
			`400000 "890"`,
		},
	} {
		simtest.Equal(t, c.name, inSkein(t, c.program), c.want+"\n")
	}
}

func TestASortedTableMayBeSortedOften(t *testing.T) {
	if testing.Short() {
		t.Skip("it is too long to emulate")
	}
	mustRun(t, inStep(`local t = {} for i = 1, 1e4 do t[i] = i end for i = 1, 1100 do table.sort(t) end`), 1)
}
