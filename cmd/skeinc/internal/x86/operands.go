package x86

import (
	"fmt"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// operands collects the inputs of one instruction.
type operands struct {
	selector selector
	texts    []string
	regs     []*machine.Reg
	memory   *machine.Reg
}

// hole makes a value an input, and returns the hole for its register.
func (o *operands) hole(v *ir.Value) string {
	o.regs = append(o.regs, o.selector.Reg(v))
	return fmt.Sprintf("{%d}", len(o.regs)-1)
}

func (o *operands) add(v *ir.Value) { o.texts = append(o.texts, o.hole(v)) }

func (o *operands) addImmediate(bits uint64) { o.texts = append(o.texts, fmt.Sprintf("$%d", bits)) }

// addAnywhere adds the operand that may be in memory. It returns what that adds to the mnemonic.
func (o *operands) addAnywhere(v *ir.Value) (suffix string) {
	if !o.selector.isFoldableLoad(v) {
		o.add(v)
		o.memory = o.selector.Reg(v)
		return ""
	}
	o.texts = append(o.texts, o.address(v))
	if v.Op == ir.LoadOne {
		return ".BCST"
	}
	return ""
}

// address returns the operand for the memory that a load or a store reaches.
func (o *operands) address(access *ir.Value) string {
	base, index := access.Args[0], access.Args[1]
	if index.Op == ir.Const {
		return fmt.Sprintf("%d(%s)", access.Offset+int(index.Int())*access.Scale, o.hole(base))
	}
	return fmt.Sprintf("%d(%s)(%s*%d)", access.Offset, o.hole(base), o.hole(index), access.Scale)
}

func (o *operands) instr(mnemonic string) machine.Instr {
	return machine.Instr{Text: mnemonic + " " + strings.Join(o.texts, ", ") + ", {d}", In: o.regs, Memory: o.memory}
}

// isFoldableLoad reports whether the instruction at hand can do a load itself. Stores come after all arithmetic, so
// the memory is still as it was.
func (s selector) isFoldableLoad(v *ir.Value) bool {
	return (v.Op == ir.Load || v.Op == ir.LoadOne && s.wide) && v.Size >= 4 && s.CanFold(v)
}

// prefersMemory reports whether an operand is a load, or comes from another block and so may well be spilled.
func (s selector) prefersMemory(v *ir.Value) bool {
	return s.isFoldableLoad(v) || v.Op != ir.Phi && !s.IsLocal(v)
}
