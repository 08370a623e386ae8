package profiler

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// heapMeter follows the collector frame by frame through runtime/metrics, which is
// cheap but counts allocations a span at a time. To tell no allocation from a few, it
// also takes exact counts at the few moments that matter.
type heapMeter struct {
	samples [4]metrics.Sample
	last    Heap
	carried Heap // from before a pause, for the next frame
	procs   time.Duration

	stats          runtime.MemStats
	mark           uint64 // objects ever allocated, when counting last began
	warmup, steady uint64
	weight         uint64 // how many stretches the one since the mark stands for; 0 if there is no mark
	stretches      int    // how many startSampled has begun
}

// An exact count stops the world. So of many short stretches, the first few are counted and then only a sample.
// Its period is a prime, so that it does not keep missing something that recurs.
const (
	countedStretches = 64
	samplingPeriod   = 61
)

func (m *heapMeter) init() {
	for i, name := range []string{
		"/gc/heap/allocs:bytes", "/gc/cycles/total:gc-cycles", "/cpu/classes/gc/pause:cpu-seconds", "/cpu/classes/gc/total:cpu-seconds",
	} {
		m.samples[i].Name = name
	}
	m.procs = time.Duration(runtime.GOMAXPROCS(0))
	m.read()
}

func (m *heapMeter) read() Heap {
	metrics.Read(m.samples[:])
	seconds := func(i int) time.Duration { return time.Duration(m.samples[i].Value.Float64() * float64(time.Second)) }
	return Heap{
		Bytes: int64(m.samples[0].Value.Uint64()), Collections: int64(m.samples[1].Value.Uint64()),
		Pause: seconds(2) / m.procs, CPU: seconds(3),
	}
}

// start forgets all that has happened since the last frame.
func (m *heapMeter) start() {
	runtime.ReadMemStats(&m.stats)
	m.mark = m.stats.Mallocs
	m.weight = 1
	m.last = m.read()
}

// startSampled is start, but seldom takes an exact count.
func (m *heapMeter) startSampled() {
	m.stretches++
	switch {
	case m.stretches <= countedStretches:
		m.start()
	case m.stretches%samplingPeriod == 0:
		m.start()
		m.weight = samplingPeriod
	default:
		m.weight = 0
		m.last = m.read()
	}
}

// pause ends counting, until start. Taking the exact count also brings the total of bytes up to date.
func (m *heapMeter) pause() {
	m.count()
	m.carried = m.frame()
}

// count adds the objects allocated since the mark to the steady total.
func (m *heapMeter) count() {
	if m.weight == 0 {
		return
	}
	runtime.ReadMemStats(&m.stats)
	m.steady += m.weight * (m.stats.Mallocs - m.mark)
	m.mark = m.stats.Mallocs
}

// countWarmup moves all that has been allocated so far to the warm-up's total.
func (m *heapMeter) countWarmup() {
	m.count()
	m.warmup, m.steady = m.warmup+m.steady, 0
}

func (m *heapMeter) frame() Heap {
	before, now := m.last, m.read()
	m.last = now
	// Taking an exact count hands back what spans have left, which can lower the total.
	h := Heap{max(0, now.Bytes-before.Bytes), now.Collections - before.Collections, now.Pause - before.Pause, now.CPU - before.CPU}
	h.add(m.carried)
	m.carried = Heap{}
	return h
}

func (h *Heap) add(other Heap) {
	h.Bytes += other.Bytes
	h.Collections += other.Collections
	h.Pause += other.Pause
	h.CPU += other.CPU
}
