package strand

import "time"

// Meter measures the span of a computation: how long it would take on unlimited processors. It runs each parallel
// loop serially, and counts only the longest of its parts.
type Meter struct {
	// Workers is what code that cuts its work up by the number of workers is told.
	Workers int

	// Overlap is the time that parallel loops would save. The span is the time that has passed, less this.
	Overlap time.Duration
}

// meterParts is enough that a part of the largest loop is far below a percent of a step.
const meterParts = 512

// Loop calls body on ranges that cover [0, n).
func (m *Meter) Loop(n int, body func(lo, hi int)) {
	before, parts := m.Overlap, min(n, meterParts)
	var work, span time.Duration
	for part := range parts {
		m.Overlap = 0 // so that it gets that of the loops within this part
		start := time.Now()
		body(n*part/parts, n*(part+1)/parts)
		elapsed := time.Since(start)
		work += elapsed
		span = max(span, elapsed-m.Overlap)
	}
	m.Overlap = before + work - span
}
