package profiler

import "github.com/skein/skein/internal/private"

// sharedProfiler is what a [Profiler] shares with the frame loop and the live page.
type sharedProfiler Profiler

type profilerPart = private.Part[sharedProfiler]

// AsideOften is [Profiler.Aside] for a function that is called in every step. After 64 calls it stops the world at
// only two calls in 61, and the count of allocated objects becomes an estimate from the stretches between those.
func (s *sharedProfiler) AsideOften(fn func()) {
	s.heap.pause()
	defer s.heap.startSampled()
	fn()
}

// Timeline returns a copy of a recent frame's slices, unsorted, or nil if they are no longer kept. A whole [Capture]
// would cost the live page too much for each look.
func (s *sharedProfiler) Timeline(frame int) []Slice {
	p := (*Profiler)(s)
	p.mu.Lock()
	defer p.mu.Unlock()
	if frame < max(0, p.totals.Frames-keptFrames) || frame >= p.totals.Frames {
		return nil
	}
	var copied worstFrame
	p.copyFrame(&copied, frame, keptSlices)
	return copied.slices
}
