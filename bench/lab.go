package bench

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/skein/skein/internal/platform/pmu"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
)

// A lab runs one experiment, in which several variants do the same work.
type lab struct {
	ctx      context.Context
	flags    *flags
	progress *command.Progress
	done     int
	load     *load
	findings
}

// findings is what an experiment has found.
type findings struct {
	Bandwidth float64   `json:"bandwidth_gb_per_s,omitempty"`
	Rows      []row     `json:"rows"`
	Verdicts  []verdict `json:"verdicts"`
	page      chart.Page
}

// row is one variant's figures. Times are per entity.
type row struct {
	Experiment string  `json:"experiment"`
	Workload   string  `json:"workload"`
	Layout     string  `json:"layout"`
	Code       string  `json:"code"`
	Entities   int     `json:"entities"`
	Workers    int     `json:"workers"`
	NS         float64 `json:"ns"`
	Lo         float64 `json:"ns_lo"` // the second fastest and second slowest of the rounds
	Hi         float64 `json:"ns_hi"`
	Bytes      float64 `json:"bytes_per_entity"`
	Speed      float64 `json:"gb_per_s"` // of the bytes that the loop needs

	// These are 0 where the processor has no counters, and with several workers.
	Instructions float64 `json:"instructions,omitempty"`
	CacheMisses  float64 `json:"cache_misses,omitempty"`
}

func (r row) id() string {
	return fmt.Sprintf("%s/work=%s/layout=%s/code=%s/workers=%d/n=%d", r.Experiment, r.Workload, r.Layout, r.Code, r.Workers, r.Entities)
}

func (r row) point() chart.Point {
	return chart.Point{X: float64(r.Entities), Y: r.NS, Lo: r.Lo, Hi: r.Hi}
}

// verdict says which of an array of structs and a struct of arrays is the faster.
type verdict struct {
	Experiment string  `json:"experiment"`
	Workload   string  `json:"workload"`
	Entities   int     `json:"entities"`
	Winner     string  `json:"winner"`
	Factor     float64 `json:"factor"`
}

// Smaller differences do not survive from one run to the next.
const tieFactor = 1.25

// contest returns how much faster one row is, or "tie" unless that is clear.
func contest(a, b row) (winner string, factor float64) {
	if b.NS < a.NS {
		a, b = b, a
	}
	if factor = b.NS / a.NS; factor < tieFactor || a.Hi >= b.Lo {
		return "tie", factor
	}
	return a.Layout, factor
}

func pick(rows []row, layout string) row {
	return rows[slices.IndexFunc(rows, func(r row) bool { return r.Layout == layout })]
}

func (l *lab) judge(rows []row) verdict {
	v := verdict{Experiment: rows[0].Experiment, Workload: rows[0].Workload, Entities: rows[0].Entities}
	v.Winner, v.Factor = contest(pick(rows, "aos"), pick(rows, "soa"))
	l.Verdicts = append(l.Verdicts, v)
	return v
}

func (v verdict) String() string {
	if v.Winner == "tie" {
		return "tie"
	}
	return fmt.Sprintf("%s %.1fx", v.Winner, v.Factor)
}

// A variant is a row to fill in, and one pass of its work.
type variant struct {
	row
	run func()
}

// race times the variants in turns. Each makes the same number of passes, so all must end alike.
func (l *lab) race(variants []variant, bytesNeeded int) ([]row, error) {
	entities := variants[0].Entities
	passes, times := max(1, 200_000/entities), make([][]float64, len(variants))
	for range l.flags.rounds(7) {
		for i, v := range variants {
			if err := l.ctx.Err(); err != nil {
				return nil, err
			}
			if entities < 500_000 { // what fits in a cache should be timed there
				v.run()
			}
			start := time.Now()
			for range passes {
				v.run()
			}
			times[i] = append(times[i], float64(time.Since(start)+1)/float64(passes*entities))
		}
	}
	rows := make([]row, len(variants))
	for i, v := range variants {
		v.NS = quartile(times[i], 2)
		trim := min(1, (len(times[i])-1)/2)
		v.Lo, v.Hi, v.Speed = times[i][trim], times[i][len(times[i])-1-trim], float64(bytesNeeded)/v.NS
		v.count(passes)
		rows[i] = v.row
	}
	l.load.sample()
	l.Rows, l.done = append(l.Rows, rows...), l.done+1
	l.progress.Set(l.done)
	return rows, nil
}

// count reads the processor's counters round some more passes, if it has any. Every variant makes them, as all must
// end alike.
func (v *variant) count(passes int) {
	if pmu.Check() != nil {
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	v.run() // which fills the caches, as in the timed passes
	before := pmu.Read()
	for range passes {
		v.run()
	}
	if instructions, cacheMisses, ok := pmu.Read().Since(before); ok && v.Workers == 1 {
		v.Instructions = float64(instructions) / float64(passes*v.Entities)
		v.CacheMisses = float64(cacheMisses) / float64(passes*v.Entities)
	}
}

// countersOf returns the instructions and cache misses of some rows, or why there are none.
func countersOf(workloads [][]row) chart.Section {
	section := chart.Section{Heading: "Instructions and cache misses"}
	if err := pmu.Check(); err != nil {
		section.Intro = fmt.Sprintf("There are no counts of these: %v.", err)
		return section
	}
	section.Table = [][]string{{"for each entity", "instructions", "cache misses"}}
	for _, r := range slices.Concat(workloads...) {
		section.Table = append(section.Table,
			[]string{r.Workload + ", " + r.Layout, chart.Short(r.Instructions), chart.Short(r.CacheMisses)})
	}
	return section
}

func sameChecksums(rows []row, checksum func(i int) uint64) error {
	want := checksum(0)
	for i := 1; i < len(rows); i++ {
		if got := checksum(i); got != want {
			return fmt.Errorf("with %d entities, %s ends with the checksum %x and %s with %x", rows[i].Entities, rows[i].Layout, got, rows[0].Layout, want)
		}
	}
	return nil
}

// weigh returns the bytes that build leaves alive.
func weigh(build func()) float64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	build()
	runtime.GC()
	runtime.ReadMemStats(&after)
	return float64(after.HeapAlloc) - float64(before.HeapAlloc)
}

// bandwidth returns the gigabytes a second that one core reads and writes in a large copy.
func bandwidth() float64 {
	const size = 128 << 20
	from, to, fastest := slices.Repeat([]byte{1}, size), make([]byte, size), time.Hour
	for range 4 {
		fastest = min(fastest, side{run: func() { copy(to, from) }}.time())
	}
	return 2 * size / float64(fastest)
}
