package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

var (
	integerTypes = []string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "int", "uint64"}
	numberTypes  = append([]string{"float32", "float32", "float32", "float64", "float64", "int32"}, integerTypes...)
	allTypes     = append([]string{"bool"}, numberTypes...)
)

// In a form, <T> stands for an expression of the form's own type and <int32> for one of that type. <number>, <integer>
// and <float> stand for one type throughout the form, and <to> converts a float to the form's type.
var (
	numberForms = []string{
		"(<T> + <T>)", "(<T> - <T>)", "(<T> * <T>)", "(<T>*<T> + <T>)", "(-<T>)", "min(<T>, <T>)", "max(<T>, <T>)",
		"pick(<bool>, <T>, <T>)", "<type>(<integer>)",
	}
	integerForms = []string{
		"(<T> & <T>)", "(<T> | <T>)", "(<T> ^ <T>)", "(<T> &^ <T>)", "(^<T>)", "(<T> / (<T> | 1))", "(<T> % (<T> | 1))",
		"(<T> / 4)", "(<T> % 8)", "(<T> / 7)", "(<T> << (<uint8> % 70))", "(<T> >> (<uint8> % 70))",
		"(<T> << <uint64>)", "(<T> >> <uint32>)", "(<T> >> 3)", "(<T> << 5)", "(<T> >> (<int> & 63))", "<to>(<float>)",
	}
	floatForms = []string{"(<T> / <T>)", "(<T> / 4)", "<type>(<float>)", "max(<T>, 0)", "min(<T>, 0)", "max(<T>, -2)"}
	ownForms   = map[string][]string{
		"bool": {
			"(<number> < <number>)", "(<number> <= <number>)", "(<number> > <number>)", "(<number> == <number>)",
			"(<number> != <number>)", "(<T> && <T>)", "(<T> || <T>)", "(!<T>)", "(<T> != <T>)", "env.On",
			"env.Kinds[<uint8>%4].Fierce", "(env.Absent != nil && env.Absent.Fierce)", "math.IsInf(<float64>, 0)",
			"(len(env.Empty) > 0 && env.Empty[0] < env.Empty[<int>])",
			"(vec.Vec2{X: <float32>} == vec.Vec2{Y: <float32>})",
		},
		"int8":   {"env.Small"},
		"uint8":  {"env.Bytes[<uint32>%90]", "env.Bytes[2:][env.Seed%50]"},
		"int16":  {"env.Shorts[<uint16>%100]"},
		"int32":  {"env.Count", "vec.ToInt32(<float32>)"},
		"uint32": {"math.Float32bits(number(<float32>))", "bits.RotateLeft32(<T>, <int>)"},
		"int":    {"env.Longs[<uint64>%100]", "len(env.Bytes)", "bits.OnesCount64(<uint64>)"},
		"uint64": {"env.Seed", "math.Float64bits(number(<float64>))", "high(bits.Mul64(<T>, <T>))"},
		"float32": {
			"env.Scale", "env.Floats[<uint8>%100]", "weights[<uint32>%5]", "env.Extra.Home.X", "local[<uint8>%4]",
			"vec.Sqrt(<T>)", "vec.Abs(<T>)", "vec.Floor(<T>)", "vec.Clamp(<T>, <T>, <T>)", "vec.FMA(<T>, <T>, <T>)",
			"vec.FMA(-<T>, <T>, <T>)", "math.Float32frombits(<uint32>)", "sum(<T>, <T>)",
			"sum(env.Floats[:<uint8>%5]...)",
		},
		"float64": {
			"env.Bias", "env.Kinds[<int>&3].Mass", "math.Sqrt(<T>)", "math.Abs(<T>)", "math.Floor(<T>)",
			"math.Ceil(<T>)", "math.Trunc(<T>)", "math.Round(<T>)", "math.RoundToEven(<T>)",
			"math.Copysign(<T>, number(<T>))", "math.Min(<T>, <T>)", "math.Max(<T>, <T>)", "math.FMA(<T>, <T>, <T>)",
			"math.Float64frombits(<uint64>)",
		},
	}
	// These are long, or leave much to the twin.
	costlyForms = []string{
		"vec.Sin(<T>)", "vec.Cos(<T>)", "vec.Exp(<T>)", "vec.Log(<T>)", "vec.Cbrt(<T>)", "vec.Acos(<T>)",
		"vec.Atan2(number(<T>), number(<T>))", "vec.Wrap(<T>, 3)", "draw(<uint64>, <uint8>)", "turn(<T>, <T>)",
		"env.Floats[<uint8>%104]", "float32(id[int32](100) / (<int32> % 50))",
	}
	constants = map[bool][]string{
		false: {"0", "1", "2", "3", "8", "31", "32", "64", "100", "127"},
		true:  {"0", "1", "-1", "0.5", "0.1", "3", "1e-40", "1e30", "2147483648", "-7.25"},
	}
	placeholder = regexp.MustCompile(`<(\w+)>`)
)

// A generator writes the body of a random rule.
type generator struct {
	*rand.Rand
	strings.Builder
	variables map[string][]string // by type; those that may be assigned to
	counters  []string            // of the loops at hand
	labels    int
}

// randomRule returns a rule and its plain function, which spells out what converting a float to an integer means.
func randomRule(seed uint64, number int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(number))), variables: map[string][]string{}}
	g.body()
	body := g.String()
	if regexp.MustCompile(`Mod|Sin|Cos|Wrap|turn\(`).MatchString(body) {
		// A rule is refused if all entities take a rare path, as they would for a huge constant angle.
		body = "if in.Int8 == 77 {\nreturn\n}\n" + body
	}
	const declaration = "func %s%d(env *Env, in Row, out *Row) {\n%s}\n\n"
	conversion := regexp.MustCompile(`convert\[(\w+)\]`)
	return "//skein:rule slices\n" +
		fmt.Sprintf(declaration, "rule", number, conversion.ReplaceAllString(body, "$1")) +
		fmt.Sprintf(declaration, "plain", number, conversion.ReplaceAllString(body, "saturate[$1]"))
}

func (g *generator) oneOf(options []string) string { return options[g.IntN(len(options))] }

func (g *generator) line(text string) { g.WriteString(text + "\n") }

func field(typ string) string { return strings.ToUpper(typ[:1]) + typ[1:] }

func (g *generator) body() {
	for _, typ := range allTypes {
		g.variables[typ] = append(g.variables[typ], "out."+field(typ))
	}
	g.line("local := [4]float32{1, in.Float32, 3}")
	count := g.IntN(6)
	if g.IntN(4) == 0 {
		count = 45 // more than there are registers
	}
	var endings []string // keep every variable live to the end
	for i := range count {
		typ, name := g.oneOf(allTypes), fmt.Sprint("x", i)
		g.line(name + " := " + g.expression(typ, 1))
		g.variables[typ] = append(g.variables[typ], name)
		if typ == "bool" {
			endings = append(endings, "out.Bool = out.Bool != "+name)
		} else {
			endings = append(endings, "out."+field(typ)+" += "+name)
		}
	}
	g.statements(2+g.IntN(6), 3)
	g.line(strings.Join(endings, "\n"))
	g.line("out.Int32 += int32(math.Float32bits(number(local[1] - local[2])))")
}

func (g *generator) statements(n, depth int) {
	for range n {
		kind := g.IntN(15)
		if depth == 0 {
			kind = 13
		}
		switch kind {
		case 0, 1, 2:
			g.branch(depth - 1)
		case 3, 4:
			g.loop(depth - 1)
		case 5:
			g.line("switch " + g.expression("uint8", 1) + " % 5 {\ncase 0, 3:")
			g.statements(1, depth-1)
			g.line(g.oneOf([]string{"", "fallthrough"}) + "\ncase 1:")
			g.statements(1, depth-1)
			g.line("}")
		case 6:
			g.line("local[" + g.expression("uint32", 1) + "%4] = " + g.expression("float32", 2))
		case 7:
			g.search()
		case 8:
			g.fusedSum()
		default:
			g.assignment()
		}
	}
}

func (g *generator) assignment() {
	typ := g.oneOf(allTypes)
	operator := g.oneOf([]string{" = ", " = ", " += ", " -= "})
	if typ == "bool" {
		operator = " = "
	}
	g.line(g.oneOf(g.variables[typ]) + operator + g.expression(typ, 1+g.IntN(3)))
}

// fusedSum adds a product to a variable, which under a mask has its own translation.
func (g *generator) fusedSum() {
	typ := g.oneOf([]string{"float32", "float64"})
	sum, function := g.oneOf(g.variables[typ]), map[string]string{"float32": "vec.FMA", "float64": "math.FMA"}[typ]
	g.line(fmt.Sprintf("%s = %s(%s, %s, %[1]s)", sum, function, g.expression(typ, 1), g.expression(typ, 1)))
}

// search leaves a loop over a table early, and goes on to use the element that it stopped at.
func (g *generator) search() {
	table := g.oneOf([]string{"env.Floats[:9]", "env.Empty", "weights", "env.Floats[:env.Count&3]"})
	g.line("for i := range " + table + " {")
	g.line("if " + g.expression("float32", 1) + " <= " + table + "[i] {")
	g.line("out.Float32 += " + table + "[i]")
	g.line(g.oneOf([]string{"break", "return"}) + "\n}\n}")
}

func (g *generator) branch(depth int) {
	g.line("if " + g.expression("bool", 2) + " {")
	g.statements(g.IntN(3), depth)
	jumps := []string{"", "", "", "return"}
	if g.IntN(8) == 0 { // a path that always ends in the twin
		jumps = []string{"out.Float64 = math.Mod(out.Float64, 7)"}
	}
	if len(g.counters) > 0 {
		jumps = append(jumps, "break", "continue", "break L"+g.oneOf(g.counters), "continue L"+g.oneOf(g.counters))
	}
	g.line(g.oneOf(jumps))
	if g.IntN(2) == 0 {
		g.line("} else {")
		g.statements(1+g.IntN(2), depth)
	}
	g.line("}")
}

func (g *generator) loop(depth int) {
	g.labels++
	counter := fmt.Sprint("i", g.labels)
	limit := g.oneOf([]string{"3", "env.Count&3", "(" + g.expression("int32", 1) + ")&7"})
	header := g.oneOf([]string{
		"for $i := range int32($n) {", "for $i := int32(0); $i < $n; $i++ {", "for $i := range upTo($n) {",
		"for $i := int32(0); ; $i++ {\nif $i >= $n {\nbreak\n}",
	})
	const useBoth = "\nif $i < 0 {\ncontinue L$i\n}" // Go refuses a counter or a label that is not used
	g.line(strings.NewReplacer("$i", counter, "$n", limit).Replace("L$i:\n" + header + useBoth))
	g.counters = append(g.counters, counter)
	g.statements(1+g.IntN(3), depth)
	g.counters = g.counters[:len(g.counters)-1]
	g.line("}")
}

func (g *generator) expression(typ string, depth int) string {
	isFloat := strings.HasPrefix(typ, "float")
	if depth == 0 || g.IntN(8) == 0 {
		return g.leaf(typ, isFloat)
	}
	forms := ownForms[typ]
	switch roll := g.IntN(30); {
	case typ == "bool", roll < 8 && forms != nil:
	case typ == "float32" && roll == 8:
		forms = costlyForms
	case roll < 20:
		forms = numberForms
	case isFloat:
		forms = floatForms
	default:
		forms = integerForms
	}
	types := map[string]string{
		"T": typ, "number": g.oneOf(numberTypes), "integer": g.oneOf(integerTypes),
		"float": g.oneOf([]string{"float32", "float64"}),
	}
	return placeholder.ReplaceAllStringFunc(g.oneOf(forms), func(text string) string {
		switch name := strings.Trim(text, "<>"); {
		case name == "type":
			return typ
		case name == "to":
			return "convert[" + typ + "]"
		case types[name] != "":
			return g.expression(types[name], depth-1)
		default:
			return g.expression(name, depth-1)
		}
	})
}

func (g *generator) leaf(typ string, isFloat bool) string {
	switch roll := g.IntN(10); {
	case roll < 2 && typ != "bool":
		return "id[" + typ + "](" + g.oneOf(constants[isFloat]) + ")"
	case roll < 4 && typ != "bool" && len(g.counters) > 0:
		return typ + "(" + g.oneOf(g.counters) + ")"
	case roll < 6:
		return "in." + field(typ)
	}
	return g.oneOf(g.variables[typ])
}
