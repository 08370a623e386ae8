package lua

import (
	"math"
	"strconv"
	"strings"
)

// This file is string.format. It follows C's printf, from which Go's differs in %g, %u, %c, flags and infinities.

// A directive is one % with what follows it.
type directive struct {
	flags     string
	width     int
	precision int // -1 if none is given
	verb      byte
}

func stringFormat(s *State) int {
	rest := s.CheckString(1)
	var out strings.Builder
	for arg := 2; ; {
		plain, after, found := strings.Cut(rest, "%")
		out.WriteString(plain)
		if !found {
			break
		}
		if strings.HasPrefix(after, "%") {
			out.WriteByte('%')
			rest = after[1:]
			continue
		}
		if arg > s.Top() {
			s.ArgError(arg, "no value")
		}
		var d directive
		d, rest = s.parseDirective(after)
		piece := s.formatArgument(d, arg)
		s.reserve(out.Len() + len(piece))
		out.WriteString(piece)
		arg++
	}
	s.chargeCopy(out.Len())
	return s.Return(s.NewString(out.String()))
}

// parseDirective reads what follows a %, and returns the rest.
func (s *State) parseDirective(format string) (directive, string) {
	rest := strings.TrimLeft(format, "-+ #0")
	d := directive{flags: format[:len(format)-len(rest)], precision: -1}
	if len(d.flags) > 5 {
		s.Raise("invalid format (repeated flags)")
	}
	d.width, rest = s.parseDigits(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		d.precision, rest = s.parseDigits(after)
	}
	if rest == "" {
		s.Raise("invalid option '%%' to 'format'")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (s *State) parseDigits(format string) (int, string) {
	rest := strings.TrimLeft(format, "0123456789")
	digits := format[:len(format)-len(rest)]
	if len(digits) > 3 { // one more than in Lua, as released scripts could pad a wide line
		s.Raise("invalid format (width or precision too long)")
	}
	n, _ := strconv.Atoi(digits) // none gives 0
	return n, rest
}

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (s *State) formatArgument(d directive, arg int) string {
	switch d.verb {
	case 'd', 'i', 'u', 'o', 'x', 'X', 'b': // Lua has no %b, %F, %t or %v, but released scripts had
		return d.whole(s.CheckNumber(arg))
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return d.fraction(s.CheckNumber(arg))
	case 'c':
		return d.pad("", string([]byte{byte(s.CheckInt(arg))}), false)
	case 'q':
		return `"` + quoter.Replace(s.CheckString(arg)) + `"`
	case 's', 't', 'v':
		described := s.Describe(s.Arg(arg))
		if d.precision >= 0 {
			described = described[:min(d.precision, len(described))]
		}
		return d.pad("", described, false)
	}
	s.Raise("invalid option '%%%c' to 'format'", d.verb)
	return ""
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

// pad fills up the width. Zeros go between the prefix and the body.
func (d directive) pad(prefix, body string, zerosAllowed bool) string {
	missing := max(0, d.width-len(prefix)-len(body))
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case d.has("0") && zerosAllowed:
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// inCase gives letters the case of the verb.
func (d directive) inCase(s string) string {
	if d.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func (d directive) whole(x float64) string {
	n := truncate(x)
	magnitude, base, prefix := uint64(n), 10, ""
	switch d.verb {
	case 'd', 'i':
		prefix = d.sign(n < 0)
		magnitude = uint64(max(n, -n))
	case 'b':
		prefix = d.sign(n < 0)
		magnitude, base = uint64(max(n, -n)), 2
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if d.has("#") && n != 0 {
			prefix = "0x"
		}
	}
	if d.verb != 'd' && d.verb != 'i' && x >= 1<<63 && x < 1<<64 {
		magnitude = uint64(x)
	}
	digits := strconv.FormatUint(magnitude, base)
	if n == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, d.precision-len(digits))) + digits
	if base == 8 && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.inCase(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) fraction(x float64) string {
	sign := d.sign(math.Signbit(x) && !math.IsNaN(x))
	x = math.Abs(x)
	if !isFinite(x) {
		return d.inCase(d.pad(sign, Number(x).String(), false))
	}
	style, precision := d.verb|0x20, d.precision // the bit makes it lower case
	if precision < 0 {
		precision = 6
	}
	if style == 'g' {
		precision = max(precision, 1)
		if d.has("#") {
			style, precision = keepingZeros(x, precision)
		}
	}
	digits := strconv.FormatFloat(x, style, precision, 64)
	if d.has("#") && !strings.Contains(digits, ".") {
		mantissa, _, _ := strings.Cut(digits, "e")
		digits = mantissa + "." + digits[len(mantissa):]
	}
	return d.inCase(d.pad(sign, digits, true))
}

// keepingZeros returns the style and precision that %g stands for. Unlike %g, they keep trailing zeros.
func keepingZeros(x float64, significant int) (style byte, precision int) {
	_, after, _ := strings.Cut(strconv.FormatFloat(x, 'e', significant-1, 64), "e")
	if exponent, _ := strconv.Atoi(after); exponent >= -4 && exponent < significant {
		return 'f', significant - 1 - exponent
	}
	return 'e', significant - 1
}
