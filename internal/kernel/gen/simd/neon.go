package simd

import (
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// NEON code is first emitted as 4-lane AVX, for the sake of avo's register allocator, and
// then lowered line by line. Go's assembler lacks most vector arithmetic, so that becomes
// WORDs. These registers are the lowering's own:
const (
	spare   = 31 // a vector operand read from memory
	scratch = 30
	pointer = "R16"
)

// native emits an instruction that only NEON has. Its last operand is the result.
func native(opcode string, operands ...operand.Op) {
	last := len(operands) - 1
	build.Instruction(&ir.Instruction{Opcode: opcode, Operands: operands, Inputs: operands[:last], Outputs: operands[last:]})
}

// An encoding is an instruction with zeros for its registers.
type encoding struct {
	name, shape string
	word        uint32
}

var (
	// One to one, with the operands "b, a, result" or "a, result".
	vectorOps = map[string]encoding{
		"VADDPS": {"fadd", "4s", 0x4e20d400}, "VSUBPS": {"fsub", "4s", 0x4ea0d400},
		"VMULPS": {"fmul", "4s", 0x6e20dc00}, "VDIVPS": {"fdiv", "4s", 0x6e20fc00},
		"VFMADD231PS": {"fmla", "4s", 0x4e20cc00}, "VSQRTPS": {"fsqrt", "4s", 0x6ea1f800},
		"VFNMADD231PS": {"fmls", "4s", 0x4ea0cc00},
		"FMINNM":       {"fminnm", "4s", 0x4ea0c400}, "FMAXNM": {"fmaxnm", "4s", 0x4e20c400},
		"VCVTDQ2PS": {"scvtf", "4s", 0x4e21d800}, "VCVTTPS2DQ": {"fcvtzs", "4s", 0x4ea1b800},
		"VPADDD": {"add", "4s", 0x4ea08400}, "VPSUBD": {"sub", "4s", 0x6ea08400}, "VPMULLD": {"mul", "4s", 0x4ea09c00},
		"VPMINSD": {"smin", "4s", 0x4ea06c00}, "VPMAXSD": {"smax", "4s", 0x4ea06400}, "VPCMPGTD": {"cmgt", "4s", 0x4ea03400},
		"VANDPS": {"and", "16b", 0x4e201c00}, "VXORPS": {"eor", "16b", 0x6e201c00},
		"VORPS":  {"orr", "16b", 0x4ea01c00},
		"VMINPD": {"fmin", "2d", 0x4ee0f400}, "VMAXPD": {"fmax", "2d", 0x4e60f400}, // for numbers that are not NaN
		"VUNPCKLPS": {"zip1", "4s", 0x4e803800}, "VUNPCKHPS": {"zip2", "4s", 0x4e807800},
		"VUNPCKLPD": {"zip1", "2d", 0x4ec03800}, "VUNPCKHPD": {"zip2", "2d", 0x4ec07800},
	}
	greater      = encoding{"fcmgt", "4s", 0x6ea0e400}
	greaterEqual = encoding{"fcmge", "4s", 0x6e20e400}
	equal        = encoding{"fcmeq", "4s", 0x4e20e400}
	invert       = encoding{"not", "16b", 0x6e205800}
	selectBits   = encoding{"bsl", "16b", 0x6e601c00}

	// One to one, with the same operands.
	scalarOps = map[string]string{
		"ADDQ": "ADD", "SUBQ": "SUB", "SHRQ": "LSR", "SHLQ": "LSL", "XORL": "EORW", "ANDQ": "AND",
		"JB": "BLO", "JNE": "BNE", "JEQ": "BEQ", "JMP": "B", "RET": "RET",
	}

	generalRegisters = strings.Fields("AX CX DX BX SI DI BP R8 R9 R10 R11 R12 R13 R14 R15")
	memoryOperand    = regexp.MustCompile(`^(.*?)\((\w+)\)(?:\((\w+)\*(\d)\))?$`)
	vectorRegister   = regexp.MustCompile(`^X(\d+)$`)
)

type lowering struct{ strings.Builder }

// lower turns avo's text into arm64 assembly.
func lower(text string) string {
	var l lowering
	for line := range strings.Lines(text) {
		opcode, operands, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case strings.HasPrefix(line, "// Requires"):
		case strings.HasPrefix(line, "TEXT"):
			l.WriteString(strings.Replace(line, "$8-", "$0-", 1)) // the frame that saved BP
		case line[0] != '\t':
			l.WriteString(line)
		default:
			l.instruction(opcode, strings.Split(strings.TrimSpace(operands), ", "))
		}
	}
	return l.String()
}

func (l *lowering) emit(opcode string, operands ...string) {
	fmt.Fprintln(l, strings.TrimRight(fmt.Sprintf("\t%-7s %s", opcode, strings.Join(operands, ", ")), " "))
}

// word emits an instruction on a result and one or two sources.
func (l *lowering) word(e encoding, registers ...int) {
	var names []string
	for i, r := range registers {
		e.word |= uint32(r) << []int{0, 5, 16}[i]
		names = append(names, fmt.Sprintf("v%d.%s", r, e.shape))
	}
	l.emit("WORD", fmt.Sprintf("$%#08x // %s %s", e.word, e.name, strings.Join(names, ", ")))
}

// general renames a general register, and leaves constants and labels as they are.
func general(op string) string {
	for i, name := range generalRegisters {
		if op == name {
			return "R" + strconv.Itoa(i)
		}
	}
	return op
}

func v(register int, shape string) string { return fmt.Sprintf("V%d.%s", register, shape) }

func f(register int) string { return "F" + strconv.Itoa(register) }

// address returns an operand that loads and stores take, having done any sum that it needs.
func (l *lowering) address(op string) string {
	m := memoryOperand.FindStringSubmatch(op)
	switch {
	case m == nil:
		return general(op)
	case m[2] == "FP":
		return op
	case m[2] == "SB":
		l.emit("MOVD", "$"+op, pointer)
		return "(" + pointer + ")"
	case m[3] != "":
		l.emit("ADD", general(m[3])+map[string]string{"4": "<<2", "8": "<<3"}[m[4]], general(m[2]), pointer)
		return m[1] + "(" + pointer + ")"
	}
	return m[1] + "(" + general(m[2]) + ")"
}

// vector returns the register of an operand, having loaded it if it is in memory.
func (l *lowering) vector(op string) int {
	m := vectorRegister.FindStringSubmatch(op)
	if m == nil {
		l.emit("FMOVQ", l.address(op), f(spare))
		return spare
	}
	n, _ := strconv.Atoi(m[1]) // it is digits
	if n >= scratch {
		log.Fatalf("NEON code needs register %d", n)
	}
	return n
}

// choose leaves yes where the scratch register has ones, and no elsewhere.
func (l *lowering) choose(result, yes, no int) {
	l.word(selectBits, scratch, yes, no)
	l.emit("VMOV", v(scratch, "B16"), v(result, "B16"))
}

func (l *lowering) instruction(opcode string, ops []string) {
	if e, ok := vectorOps[opcode]; ok {
		var registers []int
		for i := range ops {
			registers = append(registers, l.vector(ops[len(ops)-1-i]))
		}
		l.word(e, registers...)
	} else if name, ok := scalarOps[opcode]; ok {
		for i, op := range ops {
			ops[i] = general(op)
		}
		l.emit(name, ops...)
	} else if !l.move(opcode, ops) && !l.sequence(opcode, ops) {
		log.Fatalf("no NEON form of %s %s", opcode, ops)
	}
}

func (l *lowering) move(opcode string, ops []string) (known bool) {
	switch opcode {
	case "MOVQ":
		l.emit("MOVD", l.address(ops[0]), l.address(ops[1]))
	case "MOVL":
		l.emit("MOVWU", l.address(ops[0]), l.address(ops[1]))
	case "LEAQ":
		l.emit("MOVD", "$"+l.address(ops[0]), general(ops[1]))
	case "PREFETCHT0":
		l.emit("PRFM", l.address(ops[0]), "PLDL1KEEP")
	case "VMOVSS":
		l.emit("FMOVS", f(l.vector(ops[0])), l.address(ops[1]))
	case "VMOVD":
		l.emit("FMOVS", general(ops[0]), f(l.vector(ops[1])))
	case "VPBROADCASTD":
		l.emit("VDUP", v(l.vector(ops[0]), "S[0]"), v(l.vector(ops[1]), "S4"))
	case "VBROADCASTSS":
		if from, to := l.address(ops[0]), l.vector(ops[1]); from[0] == '(' {
			l.emit("VLD1R", from, "["+v(to, "S4")+"]")
		} else {
			l.emit("FMOVS", from, f(to))
			l.emit("VDUP", v(to, "S[0]"), v(to, "S4"))
		}
	case "VMOVUPS":
		if vectorRegister.MatchString(ops[0]) {
			l.emit("FMOVQ", f(l.vector(ops[0])), l.address(ops[1]))
		} else {
			l.emit("FMOVQ", l.address(ops[0]), f(l.vector(ops[1])))
		}
	default:
		return false
	}
	return true
}

// sequence lowers what NEON does in other steps, or with other operands.
func (l *lowering) sequence(opcode string, ops []string) (known bool) {
	switch opcode {
	case "CMPQ", "CMPL":
		l.emit("CMP", general(ops[1]), general(ops[0]))
	case "BSFQ":
		l.emit("RBIT", general(ops[0]), general(ops[1]))
		l.emit("CLZ", general(ops[1]), general(ops[1]))
	case "POPCNTL": // of a byte
		l.emit("FMOVS", general(ops[0]), f(scratch))
		l.emit("VCNT", v(scratch, "B8"), v(scratch, "B8"))
		l.emit("FMOVS", f(scratch), general(ops[1]))
	case "ADDV":
		l.emit("VADDV", v(l.vector(ops[0]), "S4"), "V"+strconv.Itoa(scratch))
		l.emit("FMOVS", f(scratch), general(ops[1]))
	case "VPSHUFB":
		l.emit("VTBL", v(l.vector(ops[0]), "B16"), "["+v(l.vector(ops[1]), "B16")+"]", v(l.vector(ops[2]), "B16"))
	case "VPALIGNR":
		l.emit("VEXT", ops[0], v(l.vector(ops[2]), "B16"), v(l.vector(ops[1]), "B16"), v(l.vector(ops[3]), "B16"))
	case "VPSRLD":
		l.emit("VUSHR", ops[0], v(l.vector(ops[1]), "S4"), v(l.vector(ops[2]), "S4"))
	case "VMINPS", "VMAXPS":
		b, a := l.vector(ops[0]), l.vector(ops[1])
		if opcode == "VMAXPS" {
			l.word(greater, scratch, a, b)
		} else {
			l.word(greater, scratch, b, a)
		}
		l.choose(l.vector(ops[2]), a, b)
	case "VBLENDVPS":
		l.emit("VMOV", v(l.vector(ops[0]), "B16"), v(scratch, "B16"))
		l.choose(l.vector(ops[3]), l.vector(ops[1]), l.vector(ops[2]))
	case "VCMPPS":
		l.compare(ops[0], l.vector(ops[3]), l.vector(ops[2]), l.vector(ops[1]))
	default:
		return false
	}
	return true
}

func (l *lowering) compare(predicate string, result, a, b int) {
	p, _ := strconv.ParseUint(predicate[1:], 0, 8) // avo wrote it
	switch Predicate(p) {
	case Less:
		l.word(greater, result, b, a)
	case LessEqual:
		l.word(greaterEqual, result, b, a)
	case Greater:
		l.word(greater, result, a, b)
	case GreaterEqual:
		l.word(greaterEqual, result, a, b)
	case NotEqual:
		l.word(equal, result, a, b)
		l.word(invert, result, result)
	}
}
