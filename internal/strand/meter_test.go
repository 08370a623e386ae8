package strand

import (
	"testing"
	"time"
)

func TestSpanIsTheLongestPathThroughNestedLoops(t *testing.T) {
	run := func(interruption time.Duration) *Meter {
		return &Meter{segments: []segment{
			{length: 1, end: loopStart},
			{length: 7 + interruption, end: partEnd},
			{length: 2, end: loopStart}, // the second part has a loop of its own
			{length: 4, end: partEnd},
			{length: 5, end: partEnd},
			{length: 0, end: loopEnd},
			{length: 1, end: partEnd},
			{length: 0, end: loopEnd},
			{length: 3, end: finish},
		}}
	}
	m := run(100)
	m.KeepQuickest(run(0))
	if work, span := m.Result(); work != 23 || span != 1+(2+5+1)+3 {
		t.Errorf("work %d and span %d; want 23 and 12", work, span)
	}
}
