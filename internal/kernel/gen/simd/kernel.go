// Package simd lets a kernel be written once for AVX2, AVX-512 and NEON.
package simd

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel"
)

// Group is the number of elements that kernels agree on at any width.
const Group = 16

var neon = flag.Bool("neon", false, "write for arm64, and not amd64")

// Generate writes the assembly that define describes for the kernel package pkg.
func Generate(pkg string, define func()) {
	flag.Parse()
	build.Package("github.com/skein/skein/internal/kernel/" + pkg)
	build.ConstraintExpr("!purego")
	define()
	build.Generate()

	out := flag.Lookup("out").Value.String()
	text, err := os.ReadFile(out)
	if err != nil {
		log.Fatal(err)
	}
	if *neon {
		if err := os.WriteFile(out, []byte(lower(string(text))), 0o644); err != nil {
			log.Fatal(err)
		}
		return
	}
	// Avo hands out the upper 16 registers without a word, but AVX2 lacks them.
	if name := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(text); name != nil {
		log.Fatalf("%s: AVX2 code needs register %s", pkg, name)
	}
}

// Kernel implements the named function, whose first parameter picks one of two
// bodies, by calling body for each width.
func Kernel(name string, body func(u *Unit)) {
	build.Implement(name)
	if *neon {
		body(&Unit{name: "neon", Lanes: 4})
		build.RET()
		return
	}
	build.CMPB(operand.NewParamAddr("set", 0), operand.U8(kernel.AVX512))
	build.JNE(operand.LabelRef("avx2"))
	for _, u := range []*Unit{{name: "avx512", Lanes: 16}, {name: "avx2", Lanes: 8}} {
		if !u.Wide() {
			build.Label(u.name)
		}
		body(u)
		build.VZEROUPPER()
		build.RET()
	}
}

// Unit emits code of one vector width.
type Unit struct {
	Lanes  int
	name   string
	labels int
}

// Wide reports whether the unit is AVX-512.
func (u *Unit) Wide() bool { return u.Lanes == Group }

// NEON reports whether the unit is for arm64.
func (u *Unit) NEON() bool { return u.Lanes == 4 }

// NewLabel returns a label that no other part of the function has.
func (u *Unit) NewLabel(purpose string) operand.LabelRef {
	u.labels++
	return operand.LabelRef(fmt.Sprintf("%s_%s%d", u.name, purpose, u.labels))
}

// Parts calls body with the byte offset of each vector in a group.
func (u *Unit) Parts(body func(offset int)) {
	for lane := 0; lane < Group; lane += u.Lanes {
		body(4 * lane)
	}
}

// Loop emits body, and repeats it while i, raised by step, is below end.
func (u *Unit) Loop(i, end reg.Register, step int, body func()) {
	top := u.NewLabel("loop")
	build.Label(string(top))
	body()
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, end)
	build.JB(top)
}

// If emits body, which runs unless r is 0.
func (u *Unit) If(r reg.Register, body func()) {
	end := u.NewLabel("endif")
	build.CMPQ(r, operand.U8(0))
	build.JEQ(end)
	body()
	build.Label(string(end))
}

// IfElse is [Unit.If] with a second body, which runs if r is 0.
func (u *Unit) IfElse(r reg.Register, body, otherwise func()) {
	end := u.NewLabel("endelse")
	u.If(r, func() {
		body()
		build.JMP(end)
	})
	otherwise()
	build.Label(string(end))
}

// EachBit emits a loop that gives body the number of each set bit, from the lowest on, and clears them.
func (u *Unit) EachBit(bits reg.Register, body func(bit reg.Register)) {
	top := u.NewLabel("bit")
	build.Label(string(top))
	u.If(bits, func() {
		bit, rest := build.GP64(), build.GP64()
		build.BSFQ(bits, bit)
		build.LEAQ(operand.Mem{Base: bits, Disp: -1}, rest)
		build.ANDQ(rest, bits)
		body(bit)
		build.JMP(top)
	})
}

// Address returns where a scalar parameter or field is.
func Address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

// Word loads an integer, pointer, or a slice's base or length.
func Word(c gotypes.Component) reg.Register { return build.Load(c, build.GP64()) }

// Word32 loads an unsigned 32-bit integer.
func Word32(m operand.Mem) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(m, r.As32())
	return r
}

// Target returns what the named pointer parameter points to.
func Target(param string) gotypes.Component { return build.Dereference(build.Param(param)) }

// Zeroed returns a general register that holds 0.
func Zeroed() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

// At returns element i of the 4-byte column at base.
func At(base, i reg.Register) operand.Mem { return operand.Mem{Base: base, Index: i, Scale: 4} }

// Bases loads the bases of an array of three slices.
func Bases(c gotypes.Component) (bases [3]reg.Register) {
	for axis := range bases {
		bases[axis] = Word(c.Index(axis).Base())
	}
	return bases
}
