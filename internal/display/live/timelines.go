package live

import (
	"net/http"
	"sync"

	"github.com/skein/skein/profiler"
)

// The cache drops its oldest frames beyond either of these. The slices take 12 MB at most.
const (
	cachedFrames = 16 * shownFrames
	cachedSlices = 1 << 19
)

// A timelineCache keeps the slices of the frames that pages have been sent. By the time that one is clicked, a fast
// run has long overwritten the profiler's own.
type timelineCache struct {
	mu      sync.Mutex
	byFrame map[int][]profiler.Slice
	order   []int // the keys, oldest first
	slices  int   // in all the frames
}

func (c *timelineCache) put(frame int, timeline []profiler.Slice) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(timeline) == 0 || c.byFrame[frame] != nil {
		return
	}
	if c.byFrame == nil {
		c.byFrame = map[int][]profiler.Slice{}
	}
	c.byFrame[frame] = timeline
	c.order = append(c.order, frame)
	c.slices += len(timeline)

	for len(c.order) > cachedFrames || c.slices > cachedSlices {
		oldest := c.order[0]
		c.order = c.order[1:]
		c.slices -= len(c.byFrame[oldest])
		delete(c.byFrame, oldest)
	}
}

// get returns a copy, which is empty if the frame is not kept.
func (c *timelineCache) get(frame int) []profiler.Slice {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]profiler.Slice{}, c.byFrame[frame]...)
}

// answerTimeline gives the slices of the parameter "frame", unsorted.
func (m *Monitor) answerTimeline(r *http.Request) ([]profiler.Slice, error) {
	frame, err := countParameter(r, "frame", 0)
	if err != nil {
		return nil, err
	}
	return m.timelines.get(frame), nil
}
