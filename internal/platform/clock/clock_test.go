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
