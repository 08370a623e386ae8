package profiler

import "github.com/skein/skein/internal/private"

// sharedTimelines lets the live page call Profiler.timeline. A whole [Capture] would cost it too much for each look.
type sharedTimelines = private.Part[func(frame int) []Slice]

func (p *Profiler) shareTimelines() {
	timeline := p.timeline
	p.sharedTimelines = private.Share(&timeline)
}

// timeline returns a copy of a recent frame's slices, unsorted, or nil if they are no longer kept.
func (p *Profiler) timeline(frame int) []Slice {
	p.mu.Lock()
	defer p.mu.Unlock()
	if frame < max(0, p.totals.Frames-keptFrames) || frame >= p.totals.Frames {
		return nil
	}
	var copied worstFrame
	p.copyFrame(&copied, frame, keptSlices)
	return copied.slices
}
