package colorby

import (
	"math"
	"strings"
	"testing"
)

// This test is inside the package, as labels cannot be read back from a picture.
func TestTicksAreRoundAndTellValuesApart(t *testing.T) {
	for _, c := range []struct {
		span   span
		wanted int
		whole  bool
		want   string
	}{
		{span: emptySpan, wanted: 5, want: ""},
		{span: span{lo: 1.8, hi: 1.8}, wanted: 5, want: "1.8"},
		{span: span{lo: -0.9, hi: 1.03}, wanted: 5, want: "-0.5 0 0.5 1.0"},
		{span: span{lo: 0, hi: 0.3}, wanted: 3, want: "0 0.1 0.2 0.3"},
		{span: span{lo: 0, hi: 2}, wanted: 6, whole: true, want: "0 1 2"},
		{span: span{lo: 1000.01, hi: 1000.03}, wanted: 2, want: "1000.01 1000.02 1000.03"},
		{span: span{lo: 0, hi: 3e-9}, wanted: 3, want: "0 1e-09 2e-09 3e-09"},
		{span: span{lo: 1e7, hi: 2e7}, wanted: 2, want: "1.0e+07 1.5e+07 2.0e+07"},
		{span: span{lo: 1.13, hi: 1.94}, wanted: 1, want: "1.13 1.94"},
		{span: span{lo: -math.MaxFloat64, hi: math.MaxFloat64}, wanted: 4, want: "-1e+308 0 1e+308"},
	} {
		var marks ticks
		marks.choose(&scale{span: c.span}, c.wanted, c.whole)
		var labels []string
		for _, value := range marks.values {
			labels = append(labels, string(marks.appendLabel(nil, value)))
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("from %v to %v the ticks are %q, want %q", c.span.lo, c.span.hi, got, c.want)
		}
	}
}
