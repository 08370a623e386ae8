package profiler

import "slices"

// Peek is [Profiler.Capture] for a live display: it reuses c's memory, and so allocates
// nothing once that has grown. It takes at most the given number of recent frames, and the
// slices of the last one alone, unsorted and valid until the next call. It leaves out percentiles, the worst frames and
// the counts of allocations.
func (p *Profiler) Peek(c *Capture, frames int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*c = Capture{Totals: p.totals, FramesOnly: p.config.FramesOnly, Budget: p.config.Budget, Lanes: c.Lanes[:0], Zones: c.Zones[:0], Counters: c.Counters[:0], Recent: c.Recent[:0]}
	p.sumUp(c)
	frames = min(frames, keptFrames)
	if cap(c.Recent) < frames {
		c.Recent = make([]Frame, 0, frames)
	}
	c.Recent = c.Recent[:frames]
	for i := range c.Recent { // all at once, so that later frames find their room
		f := &c.Recent[i]
		f.Wall, f.Calls, f.Counters = slices.Grow(f.Wall[:0], len(p.zones)), slices.Grow(f.Calls[:0], len(p.zones)), slices.Grow(f.Counters[:0], len(p.counters))
		f.Slices = nil
	}
	c.Recent = c.Recent[:min(frames, c.Frames)]
	for i := range c.Recent {
		f, at := &c.Recent[i], (c.Frames-len(c.Recent)+i)%keptFrames
		f.FrameStats = p.history.frames[at].FrameStats
		for _, z := range p.zones {
			f.Wall, f.Calls = append(f.Wall, z.history[at].wall), append(f.Calls, z.history[at].calls)
		}
		for _, counter := range p.counters {
			f.Counters = append(f.Counters, counter.history[at])
		}
	}
	if n := len(c.Recent); n > 0 {
		if p.peeked.slices == nil {
			p.peeked.slices = make([]Slice, 0, worstSlices)
		}
		p.copyFrame(&p.peeked, c.Frames-1, worstSlices)
		c.Recent[n-1].Slices = p.peeked.slices
	}
}
