package clock_test

import (
	"testing"
	"time"

	"github.com/skein/skein/internal/platform/clock"
)

// The clock's interval lies between two of the system's, however long any step takes.
func TestClockAgreesWithTheSystem(t *testing.T) {
	c := clock.New()
	outer, start, inner := time.Now(), c.Now(), time.Now()
	time.Sleep(50 * time.Millisecond)
	least, got, most := time.Since(inner), c.Now()-start, time.Since(outer)
	if got < least-least/500 || got > most+most/500 {
		t.Errorf("it measured %v between %v and %v", got, least, most)
	}
}

func TestCountsOfAPerformanceCounterBecomeTimeWithoutOverflow(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, c := range []struct {
		counts, frequency int64
		want              time.Duration
	}{
		{counts: 3, frequency: 10_000_000, want: 300},
		{counts: 3_579_545*2 + 1, frequency: 3_579_545, want: 2*time.Second + 279},
		{counts: 3e9*int64(year/time.Second) + 3, frequency: 3e9, want: year + 1},
	} {
		if got := clock.FromCounts(c.counts, c.frequency); got != c.want {
			t.Errorf("%d counts at %d Hz are %v; want %v", c.counts, c.frequency, got, c.want)
		}
	}
}
