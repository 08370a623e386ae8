package bench

import (
	"fmt"
	"slices"

	"github.com/skein/skein/bench/internal/layout"
	"github.com/skein/skein/bench/internal/shape"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
)

const synthetic = "The loop body is synthetic: it only reads or updates the fields, so real arithmetic will narrow these gaps."

// raceShape returns a row for each loop and layout.
func (l *lab) raceShape(experiment string, s shape.Struct, loops []shape.Loop, layouts []string, n int) (results [][]row, err error) {
	shuffled := layout.NewInput(n).Order
	orders := map[bool][]int32{true: shuffled, false: slices.Sorted(slices.Values(shuffled))}
	var stores []*shape.Store
	for _, name := range layouts {
		stores = append(stores, shape.New(s, loops, name, n))
	}
	for _, loop := range loops {
		var variants []variant
		order := orders[loop.Random]
		for i, store := range stores {
			variants = append(variants, variant{row{Experiment: experiment, Workload: loop.Name, Layout: layouts[i], Code: "synthetic", Entities: n, Workers: 1, Bytes: float64(store.Bytes)}, func() { store.Run(loop, order) }})
		}
		rows, err := l.race(variants, loop.Bytes(s))
		if err != nil {
			return nil, err
		}
		results = append(results, rows)
	}
	return results, sameChecksums(results[0], func(i int) uint64 { return stores[i].Checksum(loops, orders[false]) })
}

// sweep returns the sizes of struct, and the reciprocals of the shares touched.
func (f *flags) sweep() (sizes, shares []int) {
	if f.Full {
		return []int{32, 64, 128, 256, 512}, []int{8, 4, 2, 1}
	}
	return []int{32, 128}, []int{8, 2, 1}
}

// shapes sweeps the size of a struct and the share of it that a loop touches.
func (l *lab) shapes(n int) error {
	sizes, shares := l.flags.sweep()
	table := [][]string{{"struct", "touched", "order", "aos", "soa", "aos or soa?"}}
	for _, size := range sizes {
		s := shape.Words(size)
		var loops []shape.Loop
		var labels [][]string
		for _, order := range []string{"sequential", "random"} {
			for _, share := range shares {
				loop := shape.Loop{Name: fmt.Sprintf("%dof%dbytes-%s", size/share, size, order), Random: order == "random"}
				for i := range len(s.Scalars) / share {
					loop.Touched = append(loop.Touched, i)
				}
				loops, labels = append(loops, loop), append(labels, []string{s.Name, fmt.Sprintf("%d%%", 100/share), order})
			}
		}
		results, err := l.raceShape("shape", s, loops, []string{"aos", "soa"}, n)
		if err != nil {
			return err
		}
		for i, rows := range results {
			table = append(table, append(labels[i], chart.Short(rows[0].NS), chart.Short(rows[1].NS), l.judge(rows).String()))
		}
	}
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: fmt.Sprintf("Struct size and share touched, at %s", chart.Short(float64(n))), Table: table, Notes: []string{synthetic}})
	return nil
}

// ownStruct measures the user's struct and loops.
func (l *lab) ownStruct() error {
	s, err := shape.Load(l.flags.Struct)
	if err != nil {
		return command.Bad("--struct: %w", err)
	}
	if len(l.flags.Touch) == 0 {
		return command.Bad("--struct needs a --touch for each loop, naming some of %v", s.Fields())
	}
	loops := make([]shape.Loop, len(l.flags.Touch))
	for i, text := range l.flags.Touch {
		if loops[i], err = s.ParseLoop(text); err != nil {
			return command.Bad("--touch: %w", err)
		}
	}
	n := 100_000
	if l.flags.Entities != nil {
		n = int(*l.flags.Entities)
	}
	if err := fits(n, 5*s.Size+32); err != nil {
		return err
	}
	results, err := l.raceShape("struct", s, loops, shape.Layouts, n)
	if err == nil {
		l.Bandwidth = bandwidth()
		l.showStruct(s, results)
	}
	return err
}

func (l *lab) showStruct(s shape.Struct, results [][]row) {
	n := results[0][0].Entities
	perFrame := func(ns float64) string { return chart.Short(ns * float64(n) / 1e6) }
	l.page = chart.Page{Title: fmt.Sprintf("%s takes %d bytes, of which %d are padding. One core copies %.1f GB/s here.", s.Name, s.Size, s.Padding(), l.Bandwidth)}
	frame := slices.Clone(results[0])
	for k, rows := range results {
		table := [][]string{{"layout", "ms", "ns per entity", "interval", "GB/s", "bytes"}}
		for i, r := range rows {
			table = append(table, []string{r.Layout, perFrame(r.NS), chart.Short(r.NS), spread(r), chart.Short(r.Speed), fmt.Sprint(r.Bytes)})
			if f := &frame[i]; k > 0 {
				f.NS, f.Lo, f.Hi = f.NS+r.NS, f.Lo+r.Lo, f.Hi+r.Hi
			}
			frame[i].Workload = "frame"
		}
		l.page.Sections = append(l.page.Sections, chart.Section{Heading: "The loop over " + rows[0].Workload, Table: table})
	}
	table := [][]string{{"layout", "ms a frame"}}
	for _, r := range frame {
		table = append(table, []string{r.Layout, perFrame(r.NS)})
	}
	l.judge(frame)
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: "All the loops, once a frame", Table: table, Notes: []string{
		ranking(frame), "hot-cold keeps the touched fields in one array and the rest in another; components has an array for each field, and soa one for each scalar.", synthetic,
	}})
}
