package front

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/optimise"
	"github.com/skein/skein/rule/abi"
)

// Kernel is a translated rule.
type Kernel struct {
	// Twin is for one lane. Lanes is too, but is ready to be vectorised: it fails on the paths that are left to Twin.
	Twin, Lanes *ir.Func

	Columns []abi.Column
	Globals []*types.Var
}

type translator struct {
	*ir.Builder
	rule   *Rule
	kernel *Kernel
	vector bool // it makes Kernel.Lanes

	frame *ir.Value
	group *ir.Value // the index of the abi.Group at hand, in words
	lane  *ir.Value // the place in that group of the vector's first lane

	calls        []*ssa.Function // those being inlined, outermost first
	position     token.Position
	instructions int
}

// Translate returns the kernel for a rule.
func Translate(r *Rule) (k *Kernel, err error) {
	defer catch(&err)
	k = new(Kernel)
	k.Twin = (&translator{rule: r, kernel: k}).translate()
	k.Lanes = (&translator{rule: r, kernel: k, vector: true}).translate()
	if stores(k.Twin) && !stores(k.Lanes) {
		r.fail(r.Func.Pos(),
			"every entity would reach math.Mod, math.Remainder or a rare function, and so leave the vector code",
			"call it only under a condition that seldom holds, or use vec.Wrap")
	}
	_, hasNeighbours := r.Param(Near)
	k.dropUnusedColumns(!hasNeighbours)
	return k, nil
}

func stores(f *ir.Func) bool {
	for v := range f.All {
		if v.Op == ir.Store {
			return true
		}
	}
	return false
}

func (t *translator) translate() *ir.Func {
	t.Builder = ir.NewBuilder()
	t.calls = []*ssa.Function{t.rule.Func}
	t.moveTo(t.rule.Func.Pos())
	frame, lo, hi := t.Params()
	t.frame = frame
	t.SetStop(lo)
	if _, hasNeighbours := t.rule.Param(Near); hasNeighbours {
		t.SetStop(t.overGroups(lo, hi))
	} else {
		t.SetStop(t.overRows(lo, hi))
	}
	t.Return()
	f := optimise.Simplify(t.Finish())
	t.checkPointers(f)
	return f
}

// overRows makes the loop over whole vectors of rows, and returns where it ends.
func (t *translator) overRows(lo, hi *ir.Value) *ir.Value {
	lanes := t.To(ir.Word, ir.Lanes)
	return t.count(lo, t.Op(ir.Add, t.Op(ir.Sub, hi, lanes), t.Int(ir.Word, 1)), lanes, func(row *ir.Value) {
		t.SetStop(row)
		t.runRule(row, row)
	})
}

// count makes a loop that is the same for all lanes, and returns its counter as it is at the end.
func (t *translator) count(from, to, step *ir.Value, body func(i *ir.Value)) *ir.Value {
	counter := t.Var(from)
	header, inside, after := t.Enter(), new(ir.Block), new(ir.Block)
	i := t.Get(counter)
	t.Branch(t.Op(ir.Less, i, to), inside, after)
	t.Start(inside)
	body(i)
	if t.Block() != nil {
		t.Set(counter, t.Op(ir.Add, i, step))
		t.Jump(header)
	}
	t.Start(after)
	return i
}

// runRule loads the arguments from one row, calls the rule, and stores its results at another.
func (t *translator) runRule(in, out *ir.Value) {
	var args []value
	for _, p := range t.rule.Params {
		args = append(args, t.argument(p, in))
	}
	t.calls = nil
	t.inline(&closure{fn: t.rule.Func}, args)
	t.calls = []*ssa.Function{t.rule.Func}
	if t.Block() == nil {
		return
	}
	var stores []func() // all come last, as a later load may be from the same column
	for i, p := range t.rule.Params {
		variable, ok := args[i].(local)
		if !ok {
			continue
		}
		variable.targets[0].leaves(0, func(leaf *slot, offset int) {
			argument, within := p.locate(offset)
			n, _ := numberOf(leaf.typ)
			output := abi.Column{Argument: argument, Offset: within, Size: uintptr(n.size), Write: true}
			// All lanes must fill a column that the twin writes, even if it does so only on a rare path.
			if !leaf.written && !slices.Contains(t.kernel.Columns, output) {
				return
			}
			column, stored := t.column(output), t.toMemory(n, t.numberIn(t.get(leaf)))
			stores = append(stores, func() { t.New(ir.Store, ir.Void, elements(n.size), column, out, stored) })
		})
	}
	for _, store := range stores {
		store()
	}
}

// elements is the Aux for an access to an array.
func elements(size int) ir.Aux { return ir.Aux{Scale: size, Size: size} }

func (t *translator) argument(p Param, row *ir.Value) value {
	switch p.Role {
	case Env:
		return t.addressAt(t.frameField("Env"))
	case Step:
		return t.load(t.addressAt(t.frameField("Step")), p.Type)
	case Near:
		return neighbours{}
	case Total, Mark:
		return t.declare(p.Type, t.zero(p.Type))
	}
	v := t.component(p, func(as ir.Type, size int, column *ir.Value) *ir.Value {
		return t.New(ir.Load, as, elements(size), column, row)
	})
	if p.Role == Write {
		return t.declare(p.Type, v)
	}
	return v
}

// A loader returns what the lanes see of a column.
type loader func(as ir.Type, size int, column *ir.Value) *ir.Value

// component loads all the numbers of an argument. Those that the rule does not use are dropped later.
func (t *translator) component(p Param, load loader) value {
	return build(p.Type, 0, func(typ types.Type, offset int) value {
		n, ok := numberOf(typ)
		if !ok {
			return unusable{typ: typ}
		}
		column := t.column(abi.Column{Argument: p.Argument, Offset: uintptr(offset), Size: uintptr(n.size), Read: true})
		return number{t.fromMemory(n, load(n.inMemory(), n.size, column))}
	})
}

// column returns the address of a column.
func (t *translator) column(c abi.Column) *ir.Value {
	return t.Field(ir.Ptr, t.frameField("Columns"), 8*t.kernel.number(c))
}

// number returns the number of a column, which it adds if it is new.
func (k *Kernel) number(c abi.Column) int {
	if !slices.Contains(k.Columns, c) {
		k.Columns = append(k.Columns, c)
	}
	return slices.Index(k.Columns, c)
}

// dropUnusedColumns numbers the columns anew. Those of a rule that works in place are read and written at one address.
func (k *Kernel) dropUnusedColumns(inPlace bool) {
	all := k.Columns
	k.Columns = nil
	for _, f := range []*ir.Func{k.Twin, k.Lanes} {
		for v := range f.All {
			if !isColumnAddress(v) {
				continue
			}
			c := all[v.Offset/8]
			i := slices.IndexFunc(k.Columns, func(other abi.Column) bool {
				return other.Argument == c.Argument && other.Offset == c.Offset && (inPlace || other.Write == c.Write)
			})
			if i < 0 {
				i = k.number(c)
			}
			k.Columns[i].Read = k.Columns[i].Read || c.Read
			k.Columns[i].Write = k.Columns[i].Write || c.Write
			v.Offset = 8 * i
		}
	}
}

func isColumnAddress(v *ir.Value) bool {
	if v.Op != ir.LoadOne || v.Args[0].Op != ir.LoadOne {
		return false
	}
	return v.Args[0].Args[0].Op == ir.Param && v.Args[0].Offset == offsetOf[abi.Frame]("Columns")
}

// checkPointers refuses a pointer that is read at an index, since all lanes must share each base.
func (t *translator) checkPointers(f *ir.Func) {
	for v := range f.All {
		if v.Op == ir.Read && v.Type == ir.Ptr && v.Args[1].Op != ir.Const {
			t.position = t.positionOf(v.Pos)
			t.fail("a table that a rule indexes cannot hold slices or pointers",
				"use an array of arrays, or one flat slice and the index row*width + column")
		}
	}
}

func offsetOf[T any](name string) int {
	field, _ := reflect.TypeFor[T]().FieldByName(name)
	return int(field.Offset)
}

func (t *translator) frameField(name string) *ir.Value {
	return t.Field(ir.Ptr, t.frame, offsetOf[abi.Frame](name))
}
