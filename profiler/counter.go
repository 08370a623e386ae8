package profiler

import (
	"slices"
	"sync/atomic"
)

// Counter is a number that starts each frame at 0, such as the objects drawn.
// A nil *Counter is valid, and records nothing.
type Counter struct {
	p              *Profiler
	name           string
	value          atomic.Int64
	total, highest int64
	history        []int64 // by frame number, modulo keptFrames
}

// Counter returns the counter with the given name, making it if need be.
// On a nil *Profiler it returns nil.
func (p *Profiler) Counter(name string) *Counter {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	find := func() int { return slices.IndexFunc(p.counters, func(c *Counter) bool { return c.name == name }) }
	if len(p.counters) >= maxCounters-1 && find() < 0 {
		name = "(other counters)"
	}
	if i := find(); i >= 0 {
		return p.counters[i]
	}
	c := &Counter{p: p, name: name, history: make([]int64, keptFrames)}
	p.counters = append(p.counters, c)
	return c
}

// Add adds n to this frame's value. Any goroutine may call it, but all share one word,
// so add up a batch first.
func (c *Counter) Add(n int) {
	if c != nil && !c.p.config.FramesOnly {
		c.value.Add(int64(n))
	}
}

func (c *Counter) fold(frame int) {
	n := c.value.Swap(0)
	c.total, c.highest, c.history[frame%keptFrames] = c.total+n, max(c.highest, n), n
}
