package lua

import "math"

// Pow is x^y with the same bits on every CPU, which math.Pow does not promise. It works with about twice the digits
// of a float64, so it is exact where the result can be, and otherwise nearly always the nearest number.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == 0 || x == 0 || x == 1 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y) // these come from a list of special cases
	case y == 0.5:
		return math.Sqrt(x)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(-x, y)
	}
	x = math.Abs(x)
	if y == math.Trunc(y) && math.Abs(y) <= 64 && x > 0x1p-14 && x < 0x1p14 { // far from overflow
		return wholePower(x, int(y))
	}
	logarithm := wideLog(x)
	switch estimate := logarithm.high * y; {
	case estimate > 1000:
		return math.Inf(1)
	case estimate < -1000:
		return 0
	}
	return wideExp(logarithm.times(wide{high: y}))
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A wide number is the sum of two float64s, of which low holds the rounding error of high. This is known as
// double-double arithmetic. Every product is converted or fused explicitly, so that the compiler has no choice.
type wide struct{ high, low float64 }

var (
	one = wide{high: 1}
	ln2 = wide{high: math.Ln2, low: math.Ln2 - 0x1.62e42fefa39efp-1}
)

// exactSum returns a + b with its rounding error.
func exactSum(a, b float64) wide {
	sum := a + b
	partOfB := sum - a
	return wide{high: sum, low: (a - (sum - partOfB)) + (b - partOfB)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+(a.low+b.low))
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	rest := math.FMA(a.high, b.high, -product)
	return exactSum(product, rest+(float64(a.high*b.low)+float64(a.low*b.high)))
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	remainder := a.plus(b.times(wide{high: -quotient}))
	return exactSum(quotient, remainder.high/b.high)
}

func wholePower(x float64, n int) float64 {
	product, square := one, wide{high: x}
	for bits := max(n, -n); bits > 0; bits >>= 1 {
		if bits&1 != 0 {
			product = product.times(square)
		}
		square = square.times(square)
	}
	if n < 0 {
		return one.over(product).high
	}
	return product.high
}

// The coefficients of the two series, as far as they matter to 80 bits.
var logTerms, expTerms = func() (logs [16]wide, exps [19]wide) {
	for i := range logs {
		logs[i] = wide{high: 2}.over(wide{high: float64(2*i + 1)})
	}
	exps[0] = one
	for i := 1; i < len(exps); i++ {
		exps[i] = exps[i-1].over(wide{high: float64(i)})
	}
	return logs, exps
}()

// polynomial uses Horner's rule. The later half of the terms is too small to need wide numbers.
func polynomial(terms []wide, x wide) wide {
	var sum wide
	for i := len(terms) - 1; i >= 0; i-- {
		if i > len(terms)/2 {
			sum.high = float64(sum.high*x.high) + terms[i].high
		} else {
			sum = sum.times(x).plus(terms[i])
		}
	}
	return sum
}

// wideLog splits x into m × 2^e with m near 1, and sums the series of log m = 2 atanh((m-1) / (m+1)).
func wideLog(x float64) wide {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m += m
		e--
	}
	z := wide{high: m - 1}.over(exactSum(m, 1))
	return polynomial(logTerms[:], z.times(z)).times(z).plus(ln2.times(wide{high: float64(e)}))
}

// wideExp splits x into r + k log 2 with a small r, and sums the series of exp r.
func wideExp(x wide) float64 {
	k := math.Round(x.high / math.Ln2)
	r := x.plus(ln2.times(wide{high: -k}))
	return math.Ldexp(polynomial(expTerms[:], r).high, int(k))
}
