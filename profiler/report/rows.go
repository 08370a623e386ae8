package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// idleShare is the share of the frames' work below which a system is folded away.
const idleShare = 0.005

// A tableRow is a system or a zone, as tables list it.
type tableRow struct {
	Zone
	Label string
	Inner bool // it is a part of the system above it
}

func (r *Report) workMS() float64 { return r.FrameMS.Mean * float64(r.Frames) }

func costliestFirst(a, b Zone) int { return cmp.Compare(b.TotalMS, a.TotalMS) }

// tableRows returns the systems that matter, the costliest first and each above its parts, and then users' own zones.
// The other systems are idle.
func (r *Report) tableRows() (rows []tableRow, idle []Zone) {
	listed := map[string]bool{}
	for _, system := range slices.SortedStableFunc(slices.Values(r.Systems), costliestFirst) {
		if system.TotalMS < idleShare*r.workMS() && system.MS.Max < r.FrameMS.P50/4 { // and it has no spikes
			idle = append(idle, system)
			continue
		}
		listed[system.Name] = true
		rows = append(rows, tableRow{Zone: system, Label: system.Name})
		for _, part := range r.partsOf(system.Name) {
			rows = append(rows, tableRow{Zone: part, Label: part.Name, Inner: true})
		}
	}
	for _, z := range slices.SortedStableFunc(slices.Values(r.Zones), costliestFirst) {
		isIdlePart := slices.ContainsFunc(idle, func(system Zone) bool { return system.Name == z.System })
		switch {
		case z.System == "":
			rows = append(rows, tableRow{Zone: z, Label: "zone " + z.Name})
		case !listed[z.System] && !isIdlePart: // of a listener
			rows = append(rows, tableRow{Zone: z, Label: z.System + ": " + z.Name})
		}
	}
	return rows, idle
}

// partsOf puts the fine ones last, as they lie inside the others.
func (r *Report) partsOf(system string) []Zone {
	var coarse, fine []Zone
	for _, z := range r.Zones {
		switch {
		case z.System != system:
		case z.Fine:
			fine = append(fine, z)
		default:
			coarse = append(coarse, z)
		}
	}
	return append(coarse, fine...)
}

// withoutIdle returns the other systems of a list.
func (r *Report) withoutIdle(systems []string) []string {
	_, idle := r.tableRows()
	return slices.DeleteFunc(slices.Clone(systems), func(name string) bool {
		return slices.ContainsFunc(idle, func(z Zone) bool { return z.Name == name })
	})
}

func (r *Report) idleFact() string {
	const mostNames = 8
	_, idle := r.tableRows()
	var names []string
	total := 0.0
	for _, system := range idle {
		names = append(names, system.Name)
		total += system.TotalMS
	}
	if names == nil {
		return ""
	}
	if len(names) > mostNames {
		names = append(names[:mostNames], fmt.Sprint("and ", len(idle)-mostNames, " more"))
	}
	return fmt.Sprintf(
		"%s with %s ms in all: %s",
		plural(len(idle), "system"),
		millis(total),
		strings.Join(names, ", "),
	)
}

// lead says what costs most.
func (r *Report) lead() string {
	const notable = 0.1
	all := slices.Clone(r.Systems)
	for _, e := range r.Events {
		for _, listener := range e.Listeners {
			listener.Name = "the listener " + listener.Name
			all = append(all, listener)
		}
	}
	if len(all) == 0 {
		all = slices.Clone(r.Zones)
	}
	slices.SortStableFunc(all, costliestFirst)
	var named []string
	for i, z := range all[:min(len(all), 3)] {
		if share := ratio(z.TotalMS, r.workMS()); share >= notable || i == 0 && share > 0 {
			named = append(named, fmt.Sprintf("%s (%s)", z.Name, percent(min(share, 1))))
		}
	}
	if named == nil {
		return ""
	}
	return "Most of the time goes to " + strings.Join(named, ", then ") + "."
}
