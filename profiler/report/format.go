package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// number gives x to three or four figures, with no exponent at everyday sizes.
func number(x float64) string {
	switch size := math.Abs(x); {
	case x == 0:
		return "0"
	case size >= 1e9 || size < 0.0005:
		return strconv.FormatFloat(x, 'g', 2, 64)
	case size >= 999.5:
		return grouped(int64(math.Round(x)))
	case size >= 99.95:
		return fmt.Sprintf("%.0f", x)
	case size >= 9.995:
		return fmt.Sprintf("%.1f", x)
	case size >= 0.9995:
		return fmt.Sprintf("%.2f", x)
	}
	return fmt.Sprintf("%.3f", x)
}

// millis is like number, but rounds the very small to a microsecond.
func millis(x float64) string {
	if x != 0 && math.Abs(x) < 0.0005 {
		return "0.000"
	}
	return number(x)
}

func grouped[N int | int64 | uint64](n N) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural[N int | int64 | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		return grouped(n) + " " + stem + "ies"
	}
	return grouped(n) + " " + noun + "s"
}

func duration(d time.Duration) string { return millis(ms(d)) + " ms" }

func percent(share float64) string {
	if share >= 0.9995 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func byteSize(n int64) string {
	for i, unit := range []string{"GB", "MB", "kB"} {
		if size := math.Pow10(9 - 3*i); float64(n) >= size {
			return number(float64(n)/size) + " " + unit
		}
	}
	return fmt.Sprint(n, " B")
}

// printable keeps a user's text from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}
