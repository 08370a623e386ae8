package script_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file writes random Lua programs. They avoid what Lua 5.1 leaves open, such as the order of pairs.

var programKinds = []struct {
	name  string
	write func(a *author) string
}{
	{"language", (*author).language},
	{"formats", repeated((*author).format)},
	{"numbers", repeated((*author).numberText)},
	{"strings", repeated((*author).stringCall)},
	{"tables", (*author).tables},
}

type author struct {
	*rand.Rand
	depth int // of the grammar's rules
}

func newAuthor(seed int) *author { return &author{Rand: rand.New(rand.NewPCG(uint64(seed), 51))} }

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func repeated(line func(*author) string) func(*author) string {
	return func(a *author) string {
		var program strings.Builder
		for range 60 {
			program.WriteString(line(a) + "\n")
		}
		return program.String()
	}
}

// In this grammar, $ and a letter stands for one of that letter's choices. The first choices end the recursion.
// No operator has only constants, as Lua 5.1 folds those and then confuses 0 with -0.
var grammar = map[byte][]string{
	'v': {"a", "b", "c", "d", "G"},
	'p': {"$v", "$v", "$v", "t.x", "t[1]", "t[2]", "t[key($e)]"},
	'n': {"$v", "$p", "($n $o $n)", "($n $o $k)", "($k $o $n)", "(- $n)", "num($e)", "($c and $n or $n)", "bump()"},
	'k': {"1", "2", "3", "0.5", "7", "'4'"},
	'o': {"+", "-", "*", "+", "-", "/", "%"},
	'c': {"$v < $v", "$n <= $n", "$n > $n", "$n >= $n", "$e == $e", "$e ~= $e", "not $e", "($c and $c)", "($c or $c)"},
	'e': {
		"$v", "$k", "$n", "$n", "$n", "nil", "($c)", "($e and $e)", "($e or $e)", "$m", "($m)", "#{1, 2, 3}",
		"({$l})[$k]", "({x = $e, $l}).x", "(text($e) .. $k .. text($e))", "select('#', $l)",
	},
	'm': {"...", "id()", "id($l)", "select(2, 1, $l)", "(function(a, b, ...) $b return $l end)($l)", "unpack(t, 1, 2)"},
	'l': {"$e", "$e, $e", "$e, $m", "$m, $e, $e"},
	'b': {"$s", "$s $s", "$s $s $s"},
	's': {
		"show(a, b, c, d, G);", "$v, $v = $v, $v;", "$p = $n;", "$p, $p = $n, $n;", "$v, $v, $v = $n, $n, $n;",
		"local $w = $n;", "local $w, $w = $n, $n;", "local x, y, z = $l; show(x, y, z);", "show($l);",
		"u.x, u.y, u[1] = $l; show(u.x, u.y, u[1]);", "do $b end", "if $c then $b end",
		"if $e then $b elseif $c then $b else $b end", "for $w = 1, 3 do $b $x end", "for $w = 2, 1, -0.5 do $b end",
		"for $w, $w in ipairs{5, 6} do $b $x end", "do local n = 0 while n < 2 do n = n + 1 $b $x end end",
		"do local n = 0 repeat n = n + 1 local last = n > 1 $b $x until last end",
		"keep(function() $w = $w + 1 return a, b, c, d end);", "keep(function(...) $p = $n return $l end);",
		"show(pcall(function(...) $b return $l end, $l));", "show(pcall(function(...) $b error(text($e)) end));",
		"show(pcall(function(...) $b return $v $o $e end));", "try(table.remove(kept) or id);",
		"local function f(c, ...) $b if $c then return id($l) end return $l end show(f($n, $l));",
	},
	'w': {"a", "b", "c", "d"},
	'x': {"", "if $c then break end"},
}

func (a *author) expand(template string) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	choices := grammar[after[0]]
	if a.depth > 6 && !strings.ContainsRune("vkow", rune(after[0])) {
		choices = choices[:1]
	}
	a.depth++
	part := a.expand(a.pick(choices...))
	a.depth--
	return before + part + a.expand(after[1:])
}

func (a *author) language() string {
	program := `local a, b, c, d, t, u, kept = 1, 2, 3, 4, {5, 6, x = 7}, {}, {}; G = 8
		local function id(...) return ... end
		local function num(v) return tonumber(v) or 9 end
		local function key(v) return v == 1 and 1 or 2 end
		local function text(v) return v ~= v and "NaN" or v == 0 and "0" or tostring(v) end
		local function keep(f) kept[#kept + 1] = f end
		local function bump() G = num(G) + 1 return G end` + "\n"
	for range 12 {
		program += a.expand("try(function(...) $b end, 1, nil, 3) a, b, c, d = num(a), num(b), num(c), num(d)\n")
	}
	return program + "for i = 1, #kept do try(kept[i] or id) end"
}

func (a *author) number() string {
	switch a.IntN(4) {
	case 0:
		return fmt.Sprint(a.IntN(2000) - 1000)
	case 1:
		return fmt.Sprint(float64(a.IntN(2000)-1000) / 8)
	case 2:
		return fmt.Sprintf("%de%d", a.Int64N(1e17)-5e16, a.IntN(30)-30)
	}
	return fmt.Sprintf("%de%d", a.IntN(200)-100, a.IntN(25)-10)
}

func (a *author) format() string {
	flags := a.pick("", "", "-", "0") + a.pick("", "", "+", " ") + a.pick("", "", "#")
	size := a.pick("", "1", "8", "20") + a.pick("", "", ".", ".0", ".1", ".3", ".14", ".30")
	verb := a.pick("d", "i", "u", "o", "x", "X", "e", "E", "f", "g", "G", "s")
	return fmt.Sprintf("show(string.format('[%%%s%s%s]', %s))", flags, size, verb, a.number())
}

func (a *author) numberText() string {
	var text string
	for range 1 + a.IntN(5) {
		text += a.pick("0", "1", "9", "25", "0x", ".", "e", "E", "-", "+", " ", "f", "_", "p")
	}
	return fmt.Sprintf("show(%[2]s, %[2]s %% %[3]s, math.abs(%[2]s) ^ (%[4]d / 8), %[1]q, tonumber(%[1]q))",
		text, a.number(), a.number(), a.IntN(200)-100)
}

func (a *author) stringCall() string {
	text := a.pick("''", "'a'", "'Hello, World'", "'n\\233'", "12.5")
	method := a.pick("sub", "byte", "sub", "byte", "upper", "lower", "reverse", "len")
	return fmt.Sprintf("show(string.byte(table.concat({string.%s(%s, %d, %s)}, ' '), 1, -1))",
		method, text, a.IntN(30)-15, a.pick("nil", fmt.Sprint(a.IntN(30)-15)))
}

// tables changes a sequence and a map. Their keys reach the array, the sparse part and the fields.
func (a *author) tables() string {
	program := `local list, map = {}, {}
		local function total() local n, s = 0, 0 for _, v in pairs(map) do n, s = n + 1, s + v end return n, s end`
	for range 300 {
		n := 1 + a.IntN(120)
		key := a.pick("N", "N", "N", "N * 1000", "-N", "N / 4", "'k' .. N", "N * 2 ^ 30")
		line := a.pick("table.insert(list, N)", "table.insert(list, N % (#list + 1) + 1, N)", "list[#list + 1] = N",
			"show((table.remove(list)))", "show((table.remove(list, N % 9)))", "list[#list] = nil", "table.sort(list)",
			"table.sort(list, function(a, b) return a > b end)", "show(table.concat(list, ','))",
			"map[K] = N", "map[K] = N", "map[K] = N", "map[K] = N", "map[K] = nil", "show(map[K], total())",
			"for k, v in pairs(map) do if v % 40 == N % 40 then map[k] = nil end end")
		program += "\n" + strings.ReplaceAll(strings.ReplaceAll(line, "K", key), "N", fmt.Sprintf("(%d)", n))
	}
	return program
}
