package bench

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/skein/skein/bench/internal/layout"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/jobs"
)

func (f *flags) sizes() []int {
	switch {
	case f.Entities != nil:
		return []int{int(*f.Entities)}
	case f.Full:
		return []int{1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000}
	}
	return []int{1000, 10_000, 100_000, 1_000_000}
}

// races returns how many the experiment runs, for its progress bar.
func (f *flags) races() int {
	sizes, shares := f.sweep()
	return len(f.sizes())*len(layout.Workloads) + 1 + 2*len(sizes)*len(shares)
}

func fits(entities, bytesEach int) error {
	if need, have := float64(entities)*float64(bytesEach), float64(machine.AvailableMemory()); need > have {
		return command.Bad("%d entities in all the layouts take about %.1f GB, and %.1f GB are available; choose fewer with --entities", entities, need/1e9, have/1e9)
	}
	return nil
}

func cacheMarks(bytesEach int) (marks []chart.Mark) {
	for level, size := range machine.Caches() {
		marks = append(marks, chart.Mark{Name: fmt.Sprint("L", level+1), At: float64(size / bytesEach)})
	}
	return marks
}

func (l *lab) layouts() error {
	const bytesEach = 1600 // in all the layouts at once
	sizes := l.flags.sizes()
	for len(sizes) > 1 && fits(sizes[len(sizes)-1], bytesEach) != nil {
		sizes = sizes[:len(sizes)-1]
	}
	if err := fits(sizes[0], bytesEach); err != nil {
		return err
	}
	l.Bandwidth = bandwidth()
	l.page = chart.Page{Title: "Which layout should the data have?", Sections: []chart.Section{legend(l.Bandwidth)}}
	if len(sizes) < len(l.flags.sizes()) {
		l.page.Sections[0].Notes = append(l.page.Sections[0].Notes, "The larger sizes were left out for want of memory.")
	}
	var results [][][]row // by size, by workload and by layout
	for _, n := range sizes {
		rows, err := l.layoutsAt(n)
		if err != nil {
			return err
		}
		results = append(results, rows)
	}
	l.showLayouts(results)
	l.page.Sections = append(l.page.Sections, countersOf(results[len(results)-1]))
	n := min(sizes[len(sizes)-1], 1_000_000)
	if err := l.effects(n); err != nil {
		return err
	}
	return l.shapes(n)
}

func legend(bandwidth float64) chart.Section {
	s := chart.Section{Intro: fmt.Sprintf("Times are ns per entity: medians of rounds taken in turns. An entity is %d bytes. One core copies %.1f GB/s here, reads and writes together. "+
		"A gap under %v times, or one within the spread of the rounds, is a tie. All variants ended with the same checksum.", layout.EntitySize, bandwidth, tieFactor)}
	for _, each := range layout.All {
		s.Notes = append(s.Notes, each.Name+": "+each.About)
	}
	return s
}

func (l *lab) layoutsAt(n int) (results [][]row, err error) {
	stores, inputs, bytes := make([]layout.Store, len(layout.All)), slices.Repeat([]layout.Input{layout.NewInput(n)}, len(layout.All)), make([]float64, len(layout.All))
	for i, each := range layout.All {
		if err := l.ctx.Err(); err != nil {
			return nil, err
		}
		bytes[i] = weigh(func() { stores[i] = each.New(n) }) / float64(n)
	}
	for _, w := range layout.Workloads {
		var variants []variant
		for i, each := range layout.All {
			variants = append(variants, variant{row{Experiment: "layout", Workload: w.Name, Layout: each.Name, Code: "scalar", Entities: n, Workers: 1, Bytes: bytes[i]}, func() { w.Run(stores[i], &inputs[i]) }})
		}
		rows, err := l.race(variants, w.Bytes)
		if err == nil && w.Name == "branchy" { // a later loop overwrites the health that this one leaves
			err = sameChecksums(rows, func(i int) uint64 { return layout.Checksum(stores[i], n) })
		}
		if err != nil {
			return nil, err
		}
		results = append(results, rows)
	}
	return results, sameChecksums(results[0], func(i int) uint64 { return layout.Checksum(stores[i], n) + uint64(inputs[i].Visible) })
}

func spread(r row) string { return chart.Short(r.Lo) + "-" + chart.Short(r.Hi) }

func (l *lab) showLayouts(results [][][]row) {
	for k, w := range layout.Workloads {
		plot := chart.Chart{Title: w.Name, X: chart.Axis{Label: "entities", Log: true, Marks: cacheMarks(layout.EntitySize)}, Y: chart.Axis{Label: "ns per entity", Log: true}}
		header, last := []string{"entities"}, []string{"aos or soa?"}
		table := make([][]string, len(layout.All))
		var largest []row
		for _, rows := range results {
			largest = rows[k]
			header, last = append(header, chart.Short(float64(largest[0].Entities))), append(last, l.judge(largest).String())
			for i, r := range largest {
				table[i] = append(table[i], chart.Short(r.NS))
				plot.Add(r.Layout, r.point())
			}
		}
		for i, r := range largest {
			table[i] = slices.Concat([]string{r.Layout}, table[i], []string{spread(r), chart.Short(r.Speed), fmt.Sprintf("%.0f", r.Bytes)})
		}
		l.page.Sections = append(l.page.Sections, chart.Section{
			Heading: fmt.Sprintf("%s: %s", w.Name, w.About), Notes: []string{ranking(largest)}, Charts: []chart.Chart{plot},
			Table: slices.Concat([][]string{append(header, "interval", "GB/s", "bytes")}, table, [][]string{last}),
		})
	}
}

// ranking names the fastest layout, and those that tie with it.
func ranking(rows []row) string {
	sorted := slices.SortedFunc(slices.Values(rows), func(a, b row) int { return int(1e6 * (a.NS - b.NS)) })
	best, worst := sorted[0], sorted[len(sorted)-1]
	var leaders []string
	for _, r := range sorted {
		if winner, _ := contest(best, r); winner == "tie" {
			leaders = append(leaders, r.Layout)
		}
	}
	if gap := worst.NS / best.NS; len(leaders) == len(rows) && gap >= tieFactor {
		return fmt.Sprintf("At %s, %s took %.1f times as long as %s, but the rounds varied too much for a verdict.",
			chart.Short(float64(best.Entities)), worst.Layout, gap, best.Layout)
	}
	if len(leaders) == len(rows) {
		return fmt.Sprintf("At %s, layout makes no clear difference.", chart.Short(float64(best.Entities)))
	}
	return fmt.Sprintf("At %s, choose %s; %s takes %.1f times as long.", chart.Short(float64(best.Entities)), strings.Join(leaders, " or "), worst.Layout, worst.NS/best.NS)
}

// effects separates what layout, vectors and workers each bring.
func (l *lab) effects(n int) error {
	r := new(rig)
	defer r.close()
	counts := []int{}
	for workers := 2; workers < 2*runtime.GOMAXPROCS(0); workers *= 2 {
		counts = append(counts, min(workers, runtime.GOMAXPROCS(0)))
	}
	var variants []variant
	var stores []layout.Store
	for _, e := range layout.Effects {
		workers := []int{1}
		if e.Parallel {
			workers = counts
		}
		for _, count := range workers {
			var store layout.Store
			var body func(w *jobs.Worker, lo, hi int)
			bytes, pool := weigh(func() { store, body = e.New(n) })/float64(n), r.pool(count)
			stores = append(stores, store)
			variants = append(variants, variant{row{Experiment: "effects", Workload: "integrate", Layout: e.Layout, Code: e.Code, Entities: n, Workers: count, Bytes: bytes}, func() { pool.For(n, body) }})
		}
	}
	rows, err := l.race(variants, layout.Workloads[0].Bytes)
	if err != nil {
		return err
	}
	table := [][]string{{"layout", "code", "workers", "ns", "interval", "GB/s", "speed-up"}}
	for _, each := range rows {
		table = append(table, []string{each.Layout, each.Code, fmt.Sprint(each.Workers), chart.Short(each.NS), spread(each), chart.Short(each.Speed), fmt.Sprintf("%.1fx", rows[0].NS/each.NS)})
	}
	l.page.Sections = append(l.page.Sections, chart.Section{
		Heading: fmt.Sprintf("Layout, then vectors, then workers: integrate at %s", chart.Short(float64(n))), Table: table,
		Notes: []string{fmt.Sprintf("Layout alone gives %.1f times, vectors %.1f more, and workers %.1f more.", rows[0].NS/rows[1].NS, rows[1].NS/rows[2].NS, rows[2].NS/rows[2+len(counts)].NS)},
	})
	return sameChecksums(rows, func(i int) uint64 { return layout.Checksum(stores[i], n) })
}
