package glue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
	"github.com/skein/skein/cmd/skeinc/internal/vectorise"
)

const costlyLines = 5

type target struct {
	name  string
	lanes int
	code  machine.Code
}

// explain says what a rule costs. The figures are of its hottest loop, which for neighbours is that over candidates.
func explain(r compiledRule, lanes *ir.Func, targets []target) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(&text, "rule %s\n", r.name)
	fmt.Fprintln(table, "  kernel\tinstructions\tin the hottest loop\tper lane\tspills there")
	for _, t := range targets {
		all, hot, spills := 0, hottest(t.code), 0
		for _, line := range t.code.Lines {
			if !line.Label {
				all++
			}
		}
		for _, line := range hot {
			if line.Spill {
				spills++
			}
		}
		fmt.Fprintf(table, "  %s\t%d\t%d\t%.1f\t%d\n", t.name, all, len(hot), float64(len(hot))/float64(t.lanes),
			spills)
	}
	_ = table.Flush() // a strings.Builder never fails

	fmt.Fprintf(&text, "  lines that cost most, with %s:\n", targets[1].name)
	writeCostlyLines(&text, targets[1].code)
	if exits := findExits(lanes); len(exits) > 0 {
		text.WriteString("  the Go twin takes over a vector for:\n")
		for _, exit := range exits {
			fmt.Fprintf(&text, "    %s\n", exit)
		}
	}
	return text.String()
}

func hottest(code machine.Code) []machine.Line {
	most := slices.MaxFunc(code.Lines, func(a, b machine.Line) int { return cmp.Compare(a.Frequency, b.Frequency) })
	return slices.DeleteFunc(slices.Clone(code.Lines), func(l machine.Line) bool {
		return l.Frequency < most.Frequency
	})
}

func writeCostlyLines(text *strings.Builder, code machine.Code) {
	costs, total := map[ir.Pos]float64{}, 0.0
	for _, line := range code.Lines {
		if line.Pos.Line > 0 {
			costs[line.Pos] += line.Frequency
			total += line.Frequency
		}
	}
	lines := slices.SortedFunc(maps.Keys(costs), func(a, b ir.Pos) int {
		return cmp.Or(cmp.Compare(costs[b], costs[a]), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, pos := range lines[:min(len(lines), costlyLines)] {
		fmt.Fprintf(text, "    %3.0f%%  %v\n", 100*costs[pos]/total, pos)
	}
}

// neverFail is the checks that the user did not write, and cannot set off with a sound iterator.
var neverFail = []string{
	vectorise.InUse,
	"panic: yield function called after range loop exit",
	"panic: iterator call did not preserve panic",
}

func findExits(f *ir.Func) (exits []string) {
	add := func(pos ir.Pos, cause string) {
		if exit := fmt.Sprintf("%v: %s", pos, cause); !slices.Contains(exits, exit) {
			exits = append(exits, exit)
		}
	}
	for _, block := range f.Blocks {
		counted := block.Cond != nil && block.Cond.Type == ir.Flag
		if block.IsHeader() && !counted && len(block.Phis) > 0 {
			add(block.Phis[0].Pos, "a loop that runs for most of a millisecond")
		}
		for _, v := range block.Values {
			if v.Op == ir.Check && !slices.Contains(neverFail, v.Text) {
				add(v.Pos, v.Text)
			}
		}
	}
	return exits
}
