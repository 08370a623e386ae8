// Package twin is the back end for plain Go. It writes a function for one lane, a statement for each value.
//
// Each product is converted to its own type, which forbids Go to fuse it with a sum. Constants are variables, so that
// Go's compiler neither rejects an overflow nor does its own exact arithmetic on them.
package twin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// Qualifier returns a name from a package as the file at hand must spell it, and sees to the import.
type Qualifier func(path, name string) string

// The paths of the packages that a twin may use.
const (
	abiPath = "github.com/skein/skein/rule/abi"
	vecPath = "github.com/skein/skein/vec"
)

type writer struct {
	strings.Builder
	qualify Qualifier
	pos     ir.Pos // of the last statement
}

// Func returns the declaration of an abi.Kernel.
func Func(name string, f *ir.Func, qualify Qualifier) string {
	f = ir.Rewrite(f, ir.Map(unguard))
	w := &writer{qualify: qualify}
	fmt.Fprintf(w, "func %s(_ int, frame *%s, lo, hi int) (stop int) {\n", name, qualify(abiPath, "Frame"))
	w.declare(f)
	jumpedTo := map[*ir.Block]bool{}
	for _, block := range f.Blocks {
		for _, next := range block.Succs {
			jumpedTo[next] = jumpedTo[next] || !fallsInto(block, next)
		}
	}
	for _, block := range f.Blocks {
		if jumpedTo[block] {
			fmt.Fprintf(w, "b%d:\n", block.Index)
		}
		w.block(block)
	}
	w.WriteString("}\n")
	return w.String()
}

// unguard drops the condition of a read, since one lane gets there only past its checks.
func unguard(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	if v.Op == ir.Read {
		args = args[:2]
	}
	return b.Copy(v, args)
}

func fallsInto(block, next *ir.Block) bool { return next.Index == block.Index+1 }

// declare puts all variables first, as a goto may not jump over one.
func (w *writer) declare(f *ir.Func) {
	var names [ir.Flag + 1][]string
	for v := range f.All {
		names[v.Type] = append(names[v.Type], nameOf(v))
	}
	for t := ir.Bool; t <= ir.Flag; t++ {
		for line := range slices.Chunk(names[t], 12) {
			fmt.Fprintf(w, "var %s %s\n", strings.Join(line, ", "), w.typeName(t))
		}
	}
}

func nameOf(v *ir.Value) string { return fmt.Sprint("v", v.ID) }

func (w *writer) block(block *ir.Block) {
	for _, v := range block.Values {
		if v.Op == ir.Undef {
			continue
		}
		// With a line directive in place of this comment, linters would blame the user's source for the twin.
		if v.Pos != w.pos {
			fmt.Fprintf(w, "// %v\n", v.Pos)
			w.pos = v.Pos
		}
		fmt.Fprintln(w, w.statement(v))
	}
	switch len(block.Succs) {
	case 0:
		w.WriteString("return\n")
	case 1:
		w.edge(block, block.Succs[0])
	default:
		cond, taken, other := nameOf(block.Cond), block.Succs[0], block.Succs[1]
		if fallsInto(block, taken) {
			cond, taken, other = "!"+cond, other, taken
		}
		fmt.Fprintf(w, "if %s {\n", cond)
		w.edge(block, taken)
		w.WriteString("}\n")
		w.edge(block, other)
	}
}

// edge sets the phis of a block, all at once, and goes there.
func (w *writer) edge(from, to *ir.Block) {
	var phis, args []string
	for _, phi := range to.Phis {
		if arg := phi.Args[slices.Index(to.Preds, from)]; arg != phi { // or go vet would complain
			phis = append(phis, nameOf(phi))
			args = append(args, nameOf(arg))
		}
	}
	if len(phis) > 0 {
		fmt.Fprintf(w, "%s = %s\n", strings.Join(phis, ", "), strings.Join(args, ", "))
	}
	if !fallsInto(from, to) {
		fmt.Fprintf(w, "goto b%d\n", to.Index)
	}
}

func (w *writer) statement(v *ir.Value) string {
	switch v.Op {
	case ir.Store:
		stored := v.Args[2]
		return w.element(v, stored.Type) + " = " + call(w.memoryType(stored.Type, v.Size), nameOf(stored))
	case ir.Result:
		return "stop = " + nameOf(v.Args[0])
	case ir.Check:
		return fmt.Sprintf("if !%s {\nframe.Fault = %q\nreturn\n}", nameOf(v.Args[0]),
			fmt.Sprintf("%v: %s", v.Pos, v.Text))
	case ir.Select:
		cond, yes, no := nameOf(v.Args[0]), nameOf(v.Args[1]), nameOf(v.Args[2])
		return fmt.Sprintf("%s = %s\nif %s {\n%[1]s = %[4]s\n}", nameOf(v), no, cond, yes)
	case ir.FMA, ir.FNMA:
		if v.Type == ir.F32 {
			return w.fusedProduct(v)
		}
	case ir.MulHigh:
		product := w.qualify("math/bits", fmt.Sprint("Mul", v.Type.Bits()))
		return fmt.Sprintf("%s, _ = %s(%s, %s)", nameOf(v), product, nameOf(v.Args[0]), nameOf(v.Args[1]))
	}
	return nameOf(v) + " = " + w.expression(v)
}

// fusedProduct keeps the call off the usual path, as a call spills every register.
func (w *writer) fusedProduct(v *ir.Value) string {
	args := fmt.Sprintf("(%s, %s, %s)", nameOf(v.Args[0]), nameOf(v.Args[1]), nameOf(v.Args[2]))
	if v.Op == ir.FNMA {
		args = "(-" + args[1:]
	}
	return fmt.Sprintf("if quick, ok := %s; ok {\n%s = quick\n} else {\n%[2]s = %s\n}",
		w.qualify(abiPath, "QuickFMA")+args, nameOf(v), w.qualify(vecPath, "FMA")+args)
}
