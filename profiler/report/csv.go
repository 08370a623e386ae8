package report

import (
	"io"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/profiler"
)

// WriteCSV writes a row for each recent frame, with a column for each zone and counter.
func (r *Report) WriteCSV(w io.Writer) error {
	c := r.capture
	header := []string{"frame", "start_ms", "work_ms", "wait_ms", "headroom_ms", "steps", "clamped", "dropped_ms", "warmup", "allocated_bytes", "collections", "gc_pause_ms"}
	var zones []int
	for i, z := range c.Zones {
		if z.Wall.Count > 0 && z.Kind != profiler.Waiting {
			header, zones = append(header, label(z)+" ms"), append(zones, i)
		}
	}
	for _, counter := range c.Counters {
		header = append(header, counter.Name)
	}
	flag := map[bool]int64{true: 1}
	out := csv.NewWriter(w, header...)
	for _, f := range c.Recent {
		out.Int(int64(f.Number))
		out.Float64(ms(f.Start), ms(f.Work), ms(f.Wait), ms(c.Budget-f.Work))
		out.Int(int64(f.Steps), flag[f.Dropped > 0])
		out.Float64(ms(f.Dropped))
		out.Int(flag[f.Warmup], f.Heap.Bytes, f.Heap.Collections)
		out.Float64(ms(f.Heap.Pause))
		for _, i := range zones {
			out.Float64(ms(f.Wall[i]))
		}
		out.Int(f.Counters...)
		out.EndRow()
	}
	return out.Flush()
}

// label tells apart zones that may share a name.
func label(z profiler.ZoneStats) string {
	switch {
	case z.Kind == profiler.Listener:
		return z.Name + " on " + z.Group
	case z.Kind == profiler.System && z.Name == "(commands)" && z.Group != "fixed":
		return z.Name + " of " + z.Group
	case z.Kind == profiler.System || z.Kind == profiler.Step:
		return z.Name
	}
	return z.Name + " " + string(z.Kind)
}
