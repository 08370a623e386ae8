package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// WriteText writes the report for a terminal of 80 columns.
func (r *Report) WriteText(w io.Writer) error {
	var p page
	r.textHead(&p)
	if r.Frames > 0 {
		r.textTimes(&p)
		r.textEvents(&p)
	}
	r.textFacts(&p)
	r.textWorst(&p)
	_, err := io.WriteString(w, p.String())
	return describe("the report", err)
}

func (r *Report) title() string {
	if r.StateHash == "" || r.Steps == 0 && r.Frames > 0 { // a plain loop, and no simulation of ours
		return fmt.Sprintf("%s: %s", r.Scenario, plural(len(r.Lanes), "worker"))
	}
	return fmt.Sprintf("%s: %s, %s, %s, %s kernel, seed %d", r.Scenario, plural(r.Entities, "entity"), plural(r.Steps, "step"), plural(len(r.Lanes), "worker"), r.Kernel, r.Seed)
}

// verdict says in a sentence or two how the frames fared.
func (r *Report) verdict() string {
	if r.Frames == 0 {
		return "No frame was run."
	}
	verdict := fmt.Sprintf("%s at %s a second; %s over the budget of %s ms. The 99th percentile ", plural(r.Frames, "frame"), number(r.FPS), grouped(r.OverBudgetFrames), number(r.BudgetMS))
	if r.HeadroomMS >= 0 {
		verdict += fmt.Sprintf("has %s ms to spare.", millis(r.HeadroomMS))
	} else {
		verdict += fmt.Sprintf("is %s ms over.", millis(-r.HeadroomMS))
	}
	if r.Steps == 0 {
		return verdict
	}
	if r.ClampedFrames == 0 {
		return verdict + " No frame was clamped."
	}
	return verdict + fmt.Sprintf(" %s clamped, so the simulation fell %s ms behind the clock; no step was skipped.",
		plural(r.ClampedFrames, "frame"), millis(r.DroppedMS))
}

func (r *Report) textHead(p *page) {
	p.paragraph("", "%s", r.title())
	if r.Interrupted {
		p.paragraph("", "Interrupted: this covers the steps that had run.")
	}
	p.blank()
	p.paragraph("", "%s", r.summary())
	if len(r.Advice) > 0 {
		p.blank()
		p.paragraph("", "Advice")
	}
	for _, advice := range r.Advice {
		p.paragraph("  - ", "%s", advice.Sentence)
	}
}

// summary is what a reader should know first.
func (r *Report) summary() string {
	return strings.TrimSpace(r.ContentionWarning() + " " + r.lead() + " " + r.verdict())
}

func (t Times) cells() []string {
	return []string{millis(t.Mean), millis(t.P50), millis(t.P95), millis(t.P99), millis(t.Max)}
}

func (r *Report) textTimes(p *page) {
	row := func(name string, calls int64, t Times, share float64) []string {
		return slices.Concat([]string{name, grouped(calls)}, t.cells(), []string{percent(share)})
	}
	rows := [][]string{
		{"Wall time, ms", "calls", "mean", "p50", "p95", "p99", "max", "budget"},
		row("frame", int64(r.Frames), r.FrameMS, ratio(r.FrameMS.Mean, r.BudgetMS)),
	}
	if r.Steps > 0 {
		rows = append(rows, row("step", int64(r.Steps), r.StepMS, ratio(r.StepMS.Mean*float64(r.Steps), r.BudgetMS*float64(r.Frames))))
	}
	costs := [][]string{{"Totals, ms", "wall", "busy", "self", "parallel", "ns/entity"}}
	events := [][]string{{"Processor, a call", "instructions", "cache misses"}}
	listed, _ := r.tableRows()
	for _, z := range listed {
		name := "  " + z.Label
		if z.Inner {
			name = "  " + name
		}
		perEntity := "-"
		if z.NSPerEntity > 0 {
			perEntity = number(z.NSPerEntity)
		}
		if z.Fine {
			costs = append(costs, []string{name, "-", millis(z.CPUMS), millis(z.SelfMS), "-", perEntity})
			continue
		}
		rows = append(rows, row(name, z.Calls, z.MS, z.BudgetShare))
		costs = append(costs,
			[]string{name, millis(z.TotalMS), millis(z.CPUMS), millis(z.SelfMS), percent(z.Efficiency), perEntity})
		if z.Instructions > 0 {
			events = append(events,
				[]string{name, number(ratio(z.Instructions, z.Calls)), number(ratio(z.CacheMisses, z.Calls))})
		}
	}
	for _, table := range [][][]string{rows, costs, events} {
		if len(table) > 1 {
			p.blank()
			p.table(table)
		}
	}
}

func (r *Report) textEvents(p *page) {
	rows := [][]string{{"Events", "count", "size", "total ms", "ns each"}}
	for _, e := range r.Events {
		rows = append(rows, []string{"  " + e.Name, grouped(e.Count), byteSize(e.Bytes), millis(e.TotalMS), number(ratio(e.TotalMS*1e6, e.Count))})
		for _, l := range e.Listeners {
			rows = append(rows, []string{"    " + l.Name, "", "", millis(l.TotalMS), number(l.NSPerEntity)})
		}
	}
	if len(rows) > 1 {
		p.blank()
		p.table(rows)
	}
}

func (r *Report) averages() (averages []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Averages)) {
		switch a := r.Averages[name]; {
		case a.Samples == 0:
			averages = append(averages, name+" has no samples")
		case a.Mean == nil:
			averages = append(averages, name+" is not finite")
		case a.StandardError == nil:
			averages = append(averages, name+" "+number(*a.Mean))
		default:
			averages = append(averages, name+" "+number(*a.Mean)+" ± "+number(*a.StandardError))
		}
	}
	return averages
}

// A fact is a labelled sentence, for the text and the page.
type fact struct{ Label, Text string }

func (r *Report) facts() (facts []fact) {
	add := func(label string, parts ...string) {
		if text := strings.Join(parts, ", "); text != "" {
			facts = append(facts, fact{label, text})
		}
	}
	var metrics, counters, passes, lanes []string
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		metrics = append(metrics, name+" "+number(r.Metrics[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(r.NonFinite)) {
		metrics = append(metrics, name+" "+r.NonFinite[name])
	}
	add("Failed", r.Failure)
	add("Metrics", metrics...)
	add("Averages", r.averages()...)
	if r.Frames > 0 {
		add("Idle", r.idleFact())
		for i, c := range r.Counters {
			if pass, timed := gpuPass(c.Name); timed {
				passes = append(passes, fmt.Sprintf("%s %s ms a frame", pass, millis(r.meanWhereMeasured(i)/1e6)))
				continue
			}
			counters = append(counters, fmt.Sprintf("%s %s a frame (at most %s)", c.Name, number(c.Mean), grouped(c.Max)))
		}
		add("Counters", counters...)
		add("GPU", passes...)
		for _, l := range r.Lanes {
			lanes = append(lanes, fmt.Sprintf("%s busy with %s", percent(l.BusyShare), plural(l.Steals, "steal")))
		}
		if len(r.Systems) > 0 {
			add("Workers", lanes...)
		}
		add("Processor", r.Contention.fact())
		if r.ProcessorCounters != "on" && r.ProcessorCounters != "" {
			add("Caches", "no counts of misses or instructions: "+r.ProcessorCounters)
		}
		if path := r.withoutIdle(r.CriticalPath.Systems); len(path) > 0 {
			add("Critical", fmt.Sprintf("%s: %s ms a step", strings.Join(path, " > "), millis(r.CriticalPath.MS)))
		}
		memory := number(r.AllocsPerStep) + " allocations a step after warm-up"
		if r.Steps == 0 {
			memory = plural(r.capture.Allocations, "allocation") + " after warm-up"
		}
		if !r.capture.FramesOnly {
			memory += fmt.Sprintf("; in all %s, %s and %s ms of pauses", byteSize(r.Memory.AllocatedBytes), plural(r.Memory.Collections, "collection"), millis(r.Memory.PauseMS))
		}
		add("Memory", memory)
		add("Warm-up", r.warmupFact())
		add("History", r.historyFact())
		add("Profiler", r.profilerFact()...)
	}
	add("World", r.World.fact())
	add("State", r.StateHash)
	return facts
}

func (r *Report) warmupFact() string {
	w := r.Warmup
	if w.Frames == 0 {
		return ""
	}
	text := fmt.Sprintf("%s of %s ms with %s", plural(w.Frames, "frame"), millis(w.FrameMS), plural(w.Allocations, "allocation"))
	if r.Frames > w.Frames {
		text += fmt.Sprintf(", and then %s ms a frame", millis(w.LaterFrameMS))
	}
	return text
}

func (r *Report) profilerFact() []string {
	cost := fmt.Sprintf("took %.2f%% of the frames' time", 100*r.OverheadShare)
	if r.FrameMS.Mean < costlyMS { // A share of next to nothing would alarm, and can be over 100%.
		cost = fmt.Sprintf("took %s ms a frame", millis(r.OverheadShare*r.FrameMS.Mean))
	}
	parts := []string{cost}
	if r.LostSlices > 0 {
		parts = append(parts, fmt.Sprintf("had no room for %s in timelines and percentiles", plural(r.LostSlices, "slice")))
	}
	if r.LostFrames > 0 {
		parts = append(
			parts,
			fmt.Sprintf("keeps only a thinned history of the first %s", plural(r.LostFrames, "frame")),
		)
	}
	return parts
}

func (r *Report) textFacts(p *page) {
	p.blank()
	for _, f := range r.facts() {
		p.paragraph(fmt.Sprintf("%-10s", f.Label), "%s", f.Text)
	}
}

// textWorst explains the worst frame, and with it any others that missed the budget. Frames that take
// microseconds differ only by noise.
func (r *Report) textWorst(p *page) {
	if r.FrameMS.Max < min(costlyMS, r.BudgetMS) {
		return
	}
	for i, spike := range r.Worst {
		if i == 0 {
			p.blank()
			p.paragraph("", "Worst frames after warm-up")
		} else if spike.MS <= r.BudgetMS || spike.Cause == CauseLoad {
			continue
		}
		p.paragraph("  - ", "%s", spike.Sentence)
	}
}
