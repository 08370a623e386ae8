package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// Plan is every combination of some axes' values, each with some seeds. Its runs are numbered from 0: the seed changes
// fastest, and then the last axis.
type Plan struct {
	Axes      []Axis
	FirstSeed uint64
	Seeds     int
}

// Run is one of a plan's.
type Run struct {
	Values []string // by axis
	Seed   uint64
}

// Check refuses a plan that is too large, or has a run twice.
func (p Plan) Check() error {
	runs := min(p.Seeds, MaxRuns+1)
	keys := map[string]bool{}
	for _, a := range p.Axes {
		if keys[a.Key] {
			return fmt.Errorf("%s is varied twice; list all its values in one --vary", a.Key)
		}
		keys[a.Key] = true
		values := map[string]bool{}
		for _, value := range a.Values {
			if values[value] {
				return fmt.Errorf("%s has the value %s twice; use --seeds to repeat a run", a.Key, value)
			}
			values[value] = true
		}
		runs = min(runs*len(a.Values), MaxRuns+1)
	}
	if runs > MaxRuns {
		return fmt.Errorf("the sweep would have over %d runs; vary less", MaxRuns)
	}
	return nil
}

// Len returns the number of runs.
func (p Plan) Len() int {
	n := p.Seeds
	for _, a := range p.Axes {
		n *= len(a.Values)
	}
	return n
}

// Run returns the one with a number.
func (p Plan) Run(number int) Run {
	run := Run{Values: make([]string, len(p.Axes)), Seed: p.FirstSeed + uint64(number%p.Seeds)}
	number /= p.Seeds
	for i := len(p.Axes) - 1; i >= 0; i-- {
		values := p.Axes[i].Values
		run.Values[i] = values[number%len(values)]
		number /= len(values)
	}
	return run
}

// Name returns what tells a run from the others, in a form that is safe for a folder on any system.
func (p Plan) Name(number int) string {
	const longest = 150
	run := p.Run(number)
	var parts []string
	for i, a := range p.Axes {
		parts = append(parts, escape(a.Key)+"="+escape(run.Values[i]))
	}
	slices.Sort(parts) // so that the order of the axes does not matter
	name := strings.Join(append(parts, fmt.Sprint("seed=", run.Seed)), ",")
	if len(name) > longest {
		return fmt.Sprintf("%s~%016x", name[:longest], xxh3.HashString(name))
	}
	return name
}

// escape percent-encodes capitals too, as some file systems ignore case.
func escape(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '.' || c == '-' || c == '+' || c == '_' {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02x", c)
		}
	}
	return escaped.String()
}

// Shard is one of some shares of a plan's runs.
type Shard struct{ Index, Count int } // Index counts from 1

// UnmarshalText parses I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	_, _ = fmt.Sscanf(string(text), "%d/%d", &s.Index, &s.Count) // spelling it again finds any fault
	if s.Index < 1 || s.Index > s.Count || fmt.Sprintf("%d/%d", s.Index, s.Count) != string(text) {
		return fmt.Errorf("%q is no shard; write I/N, with I from 1 to N", text)
	}
	return nil
}

// ShardOf returns the index of a run's shard, among so many.
func ShardOf(run, shards int) int { return run%shards + 1 }
