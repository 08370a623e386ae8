package machine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// shortTest is the most lines of a loop's header that are worth repeating at its end, to save a jump.
const shortTest = 3

var hole = regexp.MustCompile(`\{([0-9dtu])(?::(\w))?\}`)

func (f *function) endLabel() string { return f.label + "_end" }

func (f *function) labelOf(b *block) string { return fmt.Sprintf("%s_%d", f.label, b.index) }

// A listing is a function as it is laid out.
type listing struct {
	*function
	bodies   [][]Line // by block
	tails    [][]Line // the jumps that end each
	targeted map[*block]bool
}

// layOut returns the lines of a function whose registers are allocated.
func (f *function) layOut() (lines []Line) {
	l := listing{function: f, tails: make([][]Line, len(f.blocks)), targeted: map[*block]bool{}}
	for _, b := range f.blocks {
		l.bodies = append(l.bodies, f.render(b))
	}
	kept := l.order()
	aligned := map[*block]bool{}
	for i, b := range kept {
		var next *block
		if i+1 < len(kept) {
			next = kept[i+1]
		}
		l.tails[b.index] = l.jumps(b, next)
		switch {
		case b.inner && l.isShortTest(b):
			aligned[next] = true
		case b.inner:
			aligned[b] = true
		}
	}
	for _, b := range kept {
		if aligned[b] {
			lines = append(lines, Line{Text: "PCALIGN $32"})
		}
		if l.targeted[b] {
			lines = append(lines, Line{Text: f.labelOf(b), Label: true})
		}
		lines = append(lines, l.bodies[b.index]...)
		lines = append(lines, l.tails[b.index]...)
	}
	return append(lines, Line{Text: f.endLabel(), Label: true})
}

// order returns the blocks that have code. Detours come last, so that the usual path takes no jump.
func (l listing) order() []*block {
	var usual, detours []*block
	for _, b := range l.blocks {
		switch {
		case b.index > 0 && l.destination(b) != b:
		case b.detour:
			detours = append(detours, b)
		default:
			usual = append(usual, b)
		}
	}
	return append(usual, detours...)
}

// destination skips the blocks that do nothing but jump.
func (l listing) destination(b *block) *block {
	for len(l.bodies[b.index]) == 0 && len(b.succs) == 1 && !b.inner {
		b = b.succs[0]
	}
	return b
}

func (l listing) isShortTest(b *block) bool {
	return len(b.succs) == 2 && len(l.bodies[b.index]) <= shortTest
}

// jumps returns the end of a block, given the one that is laid out after it.
func (l listing) jumps(b, next *block) []Line {
	jump := func(mnemonic string, to *block) []Line {
		if mnemonic == "JMP" && to == next {
			return nil
		}
		l.targeted[to] = true
		return []Line{{Text: mnemonic + " " + l.labelOf(to), Frequency: b.frequency}}
	}
	switch len(b.succs) {
	case 0:
		return []Line{{Text: "JMP " + l.endLabel(), Frequency: b.frequency}}
	case 1:
		to := l.destination(b.succs[0])
		if to.index <= b.index && l.isShortTest(to) {
			return slices.Concat(l.bodies[to.index], l.jumps(to, next))
		}
		return jump("JMP", to)
	}
	yes, no := l.destination(b.succs[0]), l.destination(b.succs[1])
	if yes == next {
		return jump(b.no, no)
	}
	return slices.Concat(jump(b.yes, yes), jump("JMP", no))
}

func (f *function) render(b *block) (lines []Line) {
	for _, instr := range b.instrs {
		if instr.isCopy && instr.Out.number == instr.In[0].number {
			continue
		}
		spill := instr.isSpill || slices.ContainsFunc(instr.In, func(r *Reg) bool { return r.spilled })
		filled := hole.ReplaceAllStringFunc(instr.Text, func(text string) string { return f.fill(instr, text) })
		for line := range strings.Lines(filled) {
			text := f.target.Encode(strings.TrimSpace(line))
			lines = append(lines, Line{Text: text, Pos: instr.pos, Spill: spill, Frequency: b.frequency})
		}
	}
	return lines
}

func (f *function) fill(instr *Instr, text string) string {
	match := hole.FindStringSubmatch(text)
	var r *Reg
	switch name := match[1][0]; name {
	case 'd':
		r = instr.Out
	case 't', 'u':
		r = instr.Temps[name-'t']
	default:
		r = instr.In[name-'0']
	}
	if r.spilled {
		return f.target.Slot(r.number)
	}
	return f.target.Name(r.Class, r.number, match[2])
}

// String returns the assembly, with directives that make profiles point at the source.
func (c Code) String() string {
	var text strings.Builder
	for _, line := range c.Lines {
		switch {
		case line.Label:
			fmt.Fprintf(&text, "%s:\n", line.Text)
		case line.Pos.Line > 0: // each needs one, as the assembler counts on from the last
			fmt.Fprintf(&text, "#line %d %q\n\t%s\n", line.Pos.Line, line.Pos.File, line.Text)
		default:
			fmt.Fprintf(&text, "\t%s\n", line.Text)
		}
	}
	return text.String()
}
