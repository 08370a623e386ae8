package colorby

import (
	"math"
	"strconv"
)

// ticks is the values that are marked on a colour bar, and how they are written.
type ticks struct {
	values []float64
	format byte // with digits, as for strconv.AppendFloat
	digits int
}

// choose picks round values within a scale: at least two if it has any width, and about as many as are wanted.
func (t *ticks) choose(s *scale, wanted int, whole bool) {
	t.values = t.values[:0]
	if s.isEmpty() {
		return
	}
	if s.isConstant() {
		t.values = append(t.values, s.lo)
		t.format, t.digits = 'g', 6
		return
	}
	step := roundStep(s.halfWidth() / float64(wanted) * 2)
	if whole {
		step = max(step, 1)
	}
	const slack = 1e-6 // in steps: an end such as 0.3 is a tick, though the division may just miss it
	first := math.Ceil(s.lo/step - slack)
	count := math.Floor(s.hi/step+slack) - first + 1
	for i := 0; float64(i) < count && i <= 2*wanted; i++ {
		t.values = append(t.values, (first+float64(i))*step)
	}
	if len(t.values) < 2 {
		t.values = append(t.values[:0], s.lo, s.hi)
		step = s.halfWidth() / 10
	}
	t.chooseFormat(max(math.Abs(s.lo), math.Abs(s.hi)), step)
}

// roundStep returns the nearest number, by ratio, that is 1, 2 or 5 times a power of ten.
func roundStep(x float64) float64 {
	power := math.Pow10(exponent(x))
	switch leading := x / power; {
	case leading < math.Sqrt(1*2):
		return power
	case leading < math.Sqrt(2*5):
		return 2 * power
	case leading < math.Sqrt(5*10):
		return 5 * power
	}
	return 10 * power
}

// exponent returns the power of ten of x's first digit.
func exponent(x float64) int {
	const slack = 1e-9 // the logarithm of a power of ten may fall just short
	return int(math.Floor(math.Log10(max(x, 1e-320)) + slack))
}

// chooseFormat finds the fewest digits that tell values a step apart.
func (t *ticks) chooseFormat(largest, step float64) {
	if largest >= 1e6 || largest < 1e-3 {
		t.format, t.digits = 'e', max(0, exponent(largest)-exponent(step))
	} else {
		t.format, t.digits = 'f', max(0, -exponent(step))
	}
}

// appendLabel adds the text for one of the values.
func (t *ticks) appendLabel(text []byte, value float64) []byte {
	if value == 0 {
		return append(text, '0') // and neither "-0" nor "0e+00"
	}
	return strconv.AppendFloat(text, value, t.format, t.digits, 64)
}
