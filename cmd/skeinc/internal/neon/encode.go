package neon

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// encodings has each instruction with zeros for its registers, by its mnemonic and the arrangement of its result.
var encodings = map[string]uint32{
	"fadd 4s": 0x4e20d400, "fsub 4s": 0x4ea0d400, "fmul 4s": 0x6e20dc00, "fdiv 4s": 0x6e20fc00,
	"fmin 4s": 0x4ea0f400, "fmax 4s": 0x4e20f400, "fmla 4s": 0x4e20cc00, "fmls 4s": 0x4ea0cc00,
	"fcmeq 4s": 0x4e20e400, "fcmge 4s": 0x6e20e400, "fcmgt 4s": 0x6ea0e400, "fsqrt 4s": 0x6ea1f800,
	"frintn 4s": 0x4e218800, "frintm 4s": 0x4e219800, "frintp 4s": 0x4ea18800, "frintz 4s": 0x4ea19800,
	"fminnm 4s": 0x4ea0c400, "fmaxnm 4s": 0x4e20c400, "scvtf 4s": 0x4e21d800, "fcvtzs 4s": 0x4ea1b800,

	"add 4s": 0x4ea08400, "sub 4s": 0x6ea08400, "mul 4s": 0x4ea09c00, "neg 4s": 0x6ea0b800,
	"smin 4s": 0x4ea06c00, "smax 4s": 0x4ea06400, "umin 4s": 0x6ea06c00, "umax 4s": 0x6ea06400,
	"cmeq 4s": 0x6ea08c00, "cmgt 4s": 0x4ea03400, "sshl 4s": 0x4ea04400, "ushl 4s": 0x6ea04400,
	"umull 2d": 0x2ea0c000, "umull2 2d": 0x6ea0c000, "umaxp 4s": 0x6ea0a400,

	"and 16b": 0x4e201c00, "orr 16b": 0x4ea01c00, "eor 16b": 0x6e201c00, "bic 16b": 0x4e601c00,
	"mvn 16b": 0x6e205800, "bit 16b": 0x6ea01c00,

	"zip1 4s": 0x4e803800, "zip2 4s": 0x4e807800, "uzp1 4s": 0x4e801800, "uzp2 4s": 0x4e805800,
	"fcvtl 2d": 0x0e617800, "fcvtl2 2d": 0x4e617800, "fcvtn 2s": 0x0e616800, "fcvtn2 4s": 0x4e616800,
	"sxtl 2d": 0x0f20a400, "sxtl2 2d": 0x4f20a400, "uxtl 8h": 0x2f08a400, "uxtl 4s": 0x2f10a400,
	"sqxtn 2s": 0x0ea14800, "sqxtn2 4s": 0x4ea14800, "xtn 4h": 0x0e612800, "xtn 8b": 0x0e212800,

	"shl 4s": 0x4f005400, "sshr 4s": 0x4f000400, "ushr 4s": 0x6f000400,
}

// doublePrecision turns a floating-point instruction or a zip on 4s into that on 2d.
const doublePrecision = 1 << 22

var (
	vectorOperand = regexp.MustCompile(`V(\d+)\.(\w+)`)
	shiftCount    = regexp.MustCompile(`#(\d+)`)
)

func (unit) Encode(line string) string {
	name, _, _ := strings.Cut(line, " ")
	if name != strings.ToLower(name) {
		return line
	}
	operands := vectorOperand.FindAllStringSubmatch(line, -1)
	word, ok := encodings[name+" "+operands[0][2]]
	if !ok && operands[0][2] == "2d" {
		word, ok = encodings[name+" 4s"]
		word |= doublePrecision
	}
	if !ok {
		panic("neon: no encoding for " + line)
	}
	for i, operand := range operands {
		word |= number(operand[1]) << [...]int{0, 5, 16}[i]
	}
	if count := shiftCount.FindStringSubmatch(line); count != nil && name == "shl" {
		word |= (32 + number(count[1])) << 16
	} else if count != nil {
		word |= (64 - number(count[1])) << 16
	}
	// The assembler's preprocessor would trip over a # in a comment.
	return fmt.Sprintf("WORD $%#08x // %s", word, strings.ToLower(strings.ReplaceAll(line, "#", "")))
}

func number(digits string) uint32 {
	n, _ := strconv.Atoi(digits) // a pattern has matched them
	return uint32(n)
}
