package grow_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/grow"
)

func TestResizeKeepsElementsAndZeroesAddedOnes(t *testing.T) {
	s := grow.Resize([]int{1, 2, 3}[:2], 3)
	s = grow.Resize(s, 5)
	if want := []int{1, 2, 0, 0, 0}; !slices.Equal(s, want) {
		t.Errorf("got %v; want %v", s, want)
	}
}

func TestLargeSlicesWasteAtMostAnEighth(t *testing.T) {
	for n := 1<<20 + 1; n < 1<<29; n += n / 7 {
		if c := grow.Capacity(n); c < n || c > n+n/8 {
			t.Errorf("the capacity for %d is %d", n, c)
		}
	}
}

func TestScratchAllocatesNothingForALengthThatWavers(t *testing.T) {
	for _, n := range []int{1, 1024, 4000} {
		s := grow.Scratch[byte](nil, n)
		if longer := grow.Scratch(s, n+n/10+1); &longer[0] != &s[0] {
			t.Errorf("a tenth more than %d needed a new array", n)
		}
	}
}
