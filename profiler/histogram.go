package profiler

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

type histogram struct {
	buckets        *hdrhistogram.Histogram
	total, longest time.Duration
}

func newHistogram(digits int) histogram {
	return histogram{buckets: hdrhistogram.New(1, int64(time.Hour), digits)}
}

func (h *histogram) record(d time.Duration) {
	h.total, h.longest = h.total+d, max(h.longest, d)
	_ = h.buckets.RecordValue(int64(min(max(d, 0), time.Hour))) // fails only out of range
}

func (h *histogram) times() Times {
	at := func(percentile float64) time.Duration {
		return min(time.Duration(h.buckets.ValueAtPercentile(percentile)), h.longest)
	}
	return Times{Count: h.buckets.TotalCount(), Total: h.total, P50: at(50), P95: at(95), P99: at(99), Max: h.longest}
}
