package colorby

import "math"

// A span is the least and the greatest of some numbers.
type span struct{ lo, hi float64 }

var emptySpan = span{lo: math.Inf(1), hi: math.Inf(-1)}

func (s *span) isEmpty() bool { return s.lo > s.hi }

// include leaves out what is not finite, since one such value would leave no colours for the rest.
func (s *span) include(x float64) {
	if math.Abs(x) <= math.MaxFloat64 {
		s.lo = min(s.lo, x)
		s.hi = max(s.hi, x)
	}
}

// halfWidth is finite even where the width would overflow.
func (s *span) halfWidth() float64 { return s.hi/2 - s.lo/2 }

// A scale places numbers along the colour map.
type scale struct {
	span
	fixed     bool    // the user chose the span
	precision float64 // see field.precision
}

// widen takes in some more values. A scale never narrows, so that colours do not flicker from frame to frame.
func (s *scale) widen(by span) {
	if !s.fixed {
		s.include(by.lo)
		s.include(by.hi)
	}
}

// isConstant reports whether the values differ only by rounding, which would show as noise if it were spread out.
func (s *scale) isConstant() bool {
	return s.halfWidth() <= s.precision/2*max(math.Abs(s.lo), math.Abs(s.hi))
}

// fraction returns where x, which is not NaN, lies: from 0 at the low end to 1 at the high, and never beyond.
func (s *scale) fraction(x float64) float64 {
	switch {
	case math.IsInf(x, 0):
		return oneIf(x > 0)
	case s.isConstant():
		return 0.5
	}
	return min(max((x/2-s.lo/2)/s.halfWidth(), 0), 1)
}
