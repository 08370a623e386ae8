package profiler

import (
	"cmp"
	"slices"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/platform/pages"
)

// history holds the recent frames in rings, and copies of the worst.
type history struct {
	frames  []recentFrame // by number, modulo keptFrames
	slices  []Slice       // by position, modulo keptSlices
	written int           // slices ever put there
	worst   [worstFrames]worstFrame
}

type recentFrame struct {
	FrameStats
	from, to int // positions of its slices
}

type worstFrame struct {
	FrameStats
	zones    []usage
	counters []int64
	slices   []Slice
}

func newHistory(p *Profiler) history {
	all := pages.Lazy[Slice](p, keptSlices+worstFrames*worstSlices)
	zones := pages.Lazy[usage](p, worstFrames*maxZones)
	h := history{frames: pages.Lazy[recentFrame](p, keptFrames), slices: all[:keptSlices]}
	for i := range h.worst {
		h.worst[i] = worstFrame{
			zones:    zones[i*maxZones:][:0:maxZones],
			counters: make([]int64, 0, maxCounters),
			slices:   all[keptSlices+i*worstSlices:][:0:worstSlices],
		}
	}
	return h
}

// keep empties the lanes into the history, whose rings the zones and counters have
// already written this frame's figures to.
func (p *Profiler) keep(f FrameStats) {
	h := &p.history
	from := h.written
	for index, l := range p.lanes {
		for _, s := range l.slices[:l.used] {
			if s.Role == Call {
				p.zones[s.Zone].calls.record(s.End - s.Start)
			}
			s.Lane = uint16(index)
			h.slices[h.written%keptSlices] = s
			h.written++
		}
		f.LostSlices += l.lost
		l.used, l.lost = 0, 0
	}
	p.totals.LostSlices += f.LostSlices
	h.frames[f.Number%keptFrames] = recentFrame{f, from, h.written}

	mildest := &h.worst[0]
	for i := range h.worst {
		if h.worst[i].Work < mildest.Work {
			mildest = &h.worst[i]
		}
	}
	if !f.Warmup && f.Work > mildest.Work {
		p.copyFrame(mildest, f.Number, worstSlices)
	}
}

// copyFrame copies a frame that the rings still hold, with at most the given number of
// its slices.
func (p *Profiler) copyFrame(dst *worstFrame, number, most int) {
	h, at := &p.history, number%keptFrames
	src := &h.frames[at]
	dst.FrameStats, dst.zones, dst.counters, dst.slices = src.FrameStats, dst.zones[:0], dst.counters[:0], dst.slices[:0]
	for _, z := range p.zones {
		dst.zones = append(dst.zones, z.history[at])
	}
	for _, c := range p.counters {
		dst.counters = append(dst.counters, c.history[at])
	}
	if h.written-src.from <= keptSlices {
		for i := src.from; i < min(src.to, src.from+most); i++ {
			dst.slices = append(dst.slices, h.slices[i%keptSlices])
		}
	}
	dst.LostSlices += src.to - src.from - len(dst.slices)
}

func (w *worstFrame) export() Frame {
	f := Frame{FrameStats: w.FrameStats, Counters: slices.Clone(w.counters), Slices: slices.Clone(w.slices)}
	for _, used := range w.zones {
		f.Wall, f.Calls = append(f.Wall, used.wall), append(f.Calls, used.calls)
	}
	slices.SortFunc(f.Slices, func(a, b Slice) int {
		return cmp.Or(cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Start, b.Start), cmp.Compare(a.Depth, b.Depth))
	})
	return f
}

func (p *Profiler) exportFrames() (recent, worst []Frame) {
	var scratch worstFrame
	for number := max(0, p.totals.Frames-keptFrames); number < p.totals.Frames; number++ {
		p.copyFrame(&scratch, number, keptSlices)
		recent = append(recent, scratch.export())
	}
	for i := range p.history.worst {
		if w := &p.history.worst[i]; w.Work > 0 {
			f := w.export() // zones and counters may have been made since
			f.Wall = grow.Resize(f.Wall, len(p.zones))
			f.Calls = grow.Resize(f.Calls, len(p.zones))
			f.Counters = grow.Resize(f.Counters, len(p.counters))
			worst = append(worst, f)
		}
	}
	slices.SortFunc(worst, func(a, b Frame) int { return cmp.Or(cmp.Compare(b.Work, a.Work), a.Number-b.Number) })
	return recent, worst
}
