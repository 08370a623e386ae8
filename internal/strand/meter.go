package strand

import "time"

// Meter records the shape and the times of a computation, by running each parallel loop serially, part by part.
// That gives its work, which is its time on one processor, and its span, which is its time on any number.
type Meter struct {
	// Workers is what code that cuts its work up by the number of workers is told.
	Workers int

	segments []segment
	last     time.Time // when the latest segment ended
}

// A segment is a stretch of serial code, and what ended it.
type segment struct {
	length time.Duration
	end    boundary
}

type boundary uint8

const (
	loopStart boundary = iota
	partEnd
	loopEnd
	finish
)

// meterParts is enough that a part of the largest loop is far below a percent of a step.
const meterParts = 512

func (m *Meter) mark(end boundary) {
	now := time.Now()
	m.segments = append(m.segments, segment{length: now.Sub(m.last), end: end})
	m.last = now
}

// Measure records a computation, in place of the last.
func (m *Meter) Measure(run func()) {
	m.segments = m.segments[:0]
	m.last = time.Now()
	run()
	m.mark(finish)
}

// Loop calls body on ranges that cover [0, n).
func (m *Meter) Loop(n int, body func(lo, hi int)) {
	m.mark(loopStart)
	parts := min(n, meterParts)
	for part := range parts {
		body(n*part/parts, n*(part+1)/parts)
		m.mark(partEnd)
	}
	m.mark(loopEnd)
}

// KeepQuickest takes each segment's time from another run of the same computation, if that is shorter. The span
// counts the longest part of each loop, which in any one run is whichever the system happened to interrupt.
// It reports false if the runs differ in shape.
func (m *Meter) KeepQuickest(other *Meter) bool {
	if len(m.segments) != len(other.segments) {
		return false
	}
	for i, s := range other.segments {
		m.segments[i].length = min(m.segments[i].length, s.length)
	}
	return true
}

// Result returns the work and the span.
func (m *Meter) Result() (work, span time.Duration) {
	type openLoop struct{ before, longestPart time.Duration }
	var open []openLoop
	for _, s := range m.segments {
		work += s.length
		span += s.length
		switch innermost := len(open) - 1; s.end {
		case loopStart:
			open = append(open, openLoop{before: span})
			span = 0
		case partEnd:
			open[innermost].longestPart = max(open[innermost].longestPart, span)
			span = 0
		case loopEnd:
			span += open[innermost].before + open[innermost].longestPart
			open = open[:innermost]
		case finish:
		}
	}
	return work, span
}
