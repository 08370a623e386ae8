package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/profiler"
)

// Advice is a known remedy that applies to a run.
type Advice struct {
	Kind     string `json:"kind"`              // "serial", "rule", "archetypes" or "candidates"
	Subject  string `json:"subject,omitempty"` // the system, if it is about one
	Sentence string `json:"sentence"`          // what was seen, and what to do
}

// A system gets advice only if it takes this share of the step, and this long: less is not worth a change.
const (
	costlyShare = 0.2
	costlyMS    = 0.1
)

func (r *Report) advise() []Advice {
	advice := []Advice{}
	for _, z := range r.capture.Zones {
		system := r.zone(z)
		isCostly := system.TotalMS >= costlyShare*r.StepMS.Mean*float64(r.Steps) && system.MS.Mean >= costlyMS
		if z.Kind != profiler.System || z.Group != "fixed" || z.BuiltIn || !isCostly {
			continue
		}
		if r.Failure != "" { // The last step was cut short, so a system's times and counts mislead.
			break
		}
		advice = r.adviseOnSerial(advice, z, system)
		advice = r.adviseOnPlainLoop(advice, z, system)
	}
	return r.adviseOnCandidates(r.adviseOnArchetypes(advice))
}

func (r *Report) adviseOnSerial(advice []Advice, z profiler.ZoneStats, system Zone) []Advice {
	const chunkRows = 2048
	workers := system.Efficiency * float64(len(r.Lanes))
	// On a busy machine, the other workers may only have had no turn.
	if len(r.Lanes) == 1 || workers > 1.15 || r.Contention.TooBusy || !slices.Contains(r.CriticalPath.Systems, z.Name) {
		return advice
	}
	remedy := "Spread its loop with Schedule.Each or Worker.For."
	if each := ratio(z.Items, z.Wall.Count); each > 0 && each <= chunkRows {
		remedy = "Its entities fit one chunk, which is one job; cut the work up with Query.For."
	}
	return append(advice, Advice{Kind: "serial", Subject: z.Name, Sentence: fmt.Sprintf(
		"%s runs on one worker of %d, and is on the critical path with %s ms. %s",
		z.Name, len(r.Lanes), millis(system.MS.Mean), remedy)})
}

func (r *Report) adviseOnPlainLoop(advice []Advice, z profiler.ZoneStats, system Zone) []Advice {
	// A loop that takes less than this for an entity waits for memory, and vector code would wait as long.
	const leastNS = 3
	plainMS := system.SelfMS
	for _, part := range r.partsOf(z.Name) {
		if strings.HasPrefix(part.Name, "rule ") {
			return advice
		}
		if part.Name == "index.search" {
			plainMS += part.SelfMS
		}
	}
	each := ratio(plainMS*1e6*(1-r.Contention.LostShare), z.Items)
	if each < leastNS || plainMS < system.CPUMS/2 {
		return advice
	}
	return append(advice, Advice{Kind: "rule", Subject: z.Name, Sentence: fmt.Sprintf(
		"%s spends %s ns on each entity in plain Go. If that is arithmetic on an entity and its neighbours, "+
			"make it a //skein:rule, which compiles to vector code.", z.Name, number(each))})
}

func (r *Report) adviseOnArchetypes(advice []Advice) []Advice {
	const many = 64
	w := r.World
	if w == nil || w.NearEmpty < many || w.NearEmpty < w.ArchetypeCount/2 {
		return advice
	}
	return append(advice, Advice{Kind: "archetypes", Sentence: fmt.Sprintf(
		"%s of %s archetypes have fewer than %d entities, and every query visits each. "+
			"Make the components that come and go Sparse, or tags into fields.",
		grouped(w.NearEmpty), grouped(w.ArchetypeCount), nearEmpty)})
}

func (r *Report) adviseOnCandidates(advice []Advice) []Advice {
	// Evenly spread entities with a few neighbours each have 5 to 30 candidates for one.
	const farMore = 100
	mean := func(name string) float64 {
		if i := slices.IndexFunc(r.Counters, func(c Counter) bool { return c.Name == name }); i >= 0 {
			return r.Counters[i].Mean
		}
		return 0
	}
	searchMS := 0.0
	for _, z := range r.Zones {
		if z.System != "" && z.Name == "index.search" {
			searchMS += z.TotalMS
		}
	}
	candidates, neighbours := mean("index.candidates"), mean("index.neighbours")
	if candidates <= farMore*neighbours || searchMS < costlyShare*r.workMS() || searchMS < costlyMS*float64(r.Steps) {
		return advice
	}
	return append(advice, Advice{Kind: "candidates", Sentence: fmt.Sprintf(
		"The index tests %s candidates a frame to find about %s neighbours. Let only the entities that need "+
			"neighbours search, among an index of only those that they want (Search.Among), or search less often.",
		number(candidates), number(neighbours))})
}
