//go:build gl

package gl

import (
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/rhi"
)

type stageTimes = [rhi.StageCount]time.Duration

// fakeQueries fails the test where OpenGL would block or raise an error.
type fakeQueries struct {
	t       *testing.T
	results map[int]time.Duration
	late    map[int]bool
	last    int // the query that began last
	open    bool
	begun   int
}

func newFakeTimer(t *testing.T) (*timer, *fakeQueries) {
	fake := &fakeQueries{t: t, results: map[int]time.Duration{}, late: map[int]bool{}}
	return &timer{queries: fake}, fake
}

func (f *fakeQueries) begin(query int) {
	simtest.Equal(f.t, "another query is open", f.open, false)
	f.open = true
	f.last = query
	f.late[query] = false
	f.begun++
}

func (f *fakeQueries) end() {
	simtest.Equal(f.t, "a query is open", f.open, true)
	f.open = false
}

func (f *fakeQueries) ready(query int) bool {
	_, used := f.results[query]
	simtest.Equal(f.t, "the query has been used", used, true)
	return !f.late[query]
}

func (f *fakeQueries) result(query int) time.Duration {
	simtest.Equal(f.t, "reading would block", f.late[query], false)
	return f.results[query]
}

// play runs a frame whose stages take the given times, and returns the times that arrive in it.
func (f *fakeQueries) play(timer *timer, times stageTimes) stageTimes {
	timer.beginFrame()
	for stage := range rhi.StageCount {
		if times[stage] > 0 {
			timer.enter(stage)
			f.results[f.last] = times[stage]
		}
	}
	timer.endFrame()
	return timer.timings().Elapsed
}

func TestTimesArriveWhenTheirSlotComesRound(t *testing.T) {
	timer, fake := newFakeTimer(t)
	var frames []stageTimes
	for frame := range 4 * rhi.TimerLatency {
		// Bloom comes and goes, so a slot may hold an old result that must not be read again.
		frames = append(frames, stageTimes{
			rhi.SkyStage:   time.Duration(1 + frame),
			rhi.BloomStage: time.Duration(frame % 3),
		})
		var want stageTimes
		if frame >= rhi.TimerLatency {
			want = frames[frame-rhi.TimerLatency]
		}
		simtest.Equal(t, "times", fake.play(timer, frames[frame]), want)
	}
}

func TestALateFrameIsDroppedWhole(t *testing.T) {
	timer, fake := newFakeTimer(t)
	times := stageTimes{rhi.SkyStage: 1, rhi.PostStage: 2}
	fake.play(timer, times)
	fake.late[fake.last] = true
	for range rhi.TimerLatency {
		simtest.Equal(t, "times up to the late frame's", fake.play(timer, times), stageTimes{})
	}
	for range rhi.TimerLatency {
		simtest.Equal(t, "times after it", fake.play(timer, times), times)
	}
}

func TestAStageTakesOneQueryAndOnlyInATimedFrame(t *testing.T) {
	timer, fake := newFakeTimer(t)
	timer.beginFrame()
	timer.enter(rhi.BloomStage)
	timer.enter(rhi.BloomStage)
	timer.endFrame()
	simtest.Equal(t, "queries in a timed frame", fake.begun, 1)

	timer.enter(rhi.SkyStage)
	timer.endFrame()
	simtest.Equal(t, "queries after an untimed one", fake.begun, 1)
}
