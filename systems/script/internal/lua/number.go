package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// parseNumber reads what C's strtod does, with spaces around it.
func parseNumber(s string) (float64, bool) {
	s = strings.Trim(s, spaces)
	if strings.Contains(s, "_") { // Go would take it as a separator
		return 0, false
	}
	if strings.ContainsAny(s, "xX") && !strings.ContainsAny(s, "pP") { // Go wants an exponent in hexadecimal
		s += "p0"
	}
	if strings.EqualFold(s, "-nan") || strings.EqualFold(s, "+nan") {
		s = s[1:]
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// parseWhole reads a whole number in a base from 2 to 36.
func parseWhole(s string, base int) (float64, bool) {
	s = strings.ToLower(strings.Trim(s, spaces))
	digits, negative := strings.CutPrefix(s, "-")
	if !negative {
		digits = strings.TrimPrefix(s, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	x := float64(n)
	if negative && n != 0 {
		x = -x
	}
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// appendNumber writes a number as C's "%.14g" does. A NaN gets no sign, as that depends on the CPU. Nor does
// zero, so that equal numbers make equal keys in x .. "," .. y.
func appendNumber(to []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(to, "nan"...)
	case math.IsInf(x, 1):
		return append(to, "inf"...)
	case math.IsInf(x, -1):
		return append(to, "-inf"...)
	case math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.AppendInt(to, int64(x), 10)
	}
	return strconv.AppendFloat(to, x, 'g', 14, 64)
}

// truncate drops the fraction. What Go's own conversion gives out of range depends on the CPU.
func truncate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= 1<<63:
		return math.MaxInt64
	case x <= -1<<63:
		return math.MinInt64
	}
	return int64(x)
}
