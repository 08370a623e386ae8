package skein

import (
	"encoding/json"
	"sync/atomic"

	"github.com/skein/skein/internal/schema/params"
	"github.com/skein/skein/systems"
)

// Stage is a [Scenario] set up in an [App].
type Stage struct {
	*App
	stagePart

	scenario     *Scenario              // which may be on other stages too
	params       params.Set             // this run's own settings
	countGiven   bool                   // the number of entities came from the Options, and is not the default
	countUsed    atomic.Bool            // the scenario has read or set that number
	countIgnored bool                   // it had not when set-up ended
	aliveAtStart int                    // how many entities there were then
	branch       *branch                // nil unless it has resumed with other settings
	branched     bool                   // likewise, or with another seed
	loaded       *Table                 // the file of state; nil if there is none, and after set-up
	metrics      []metric               // in the order in which they were added
	dump         *dumper                // nil for the default
	resizes      *systems.Orders[int64] // counts that have been asked for; nil unless the scenario can be resized
}

type metric struct {
	name    string
	measure func() float64
}

// Metric is the value of one of a scenario's own figures.
type Metric struct {
	Name  string
	Value float64
}

// Scenario returns the scenario.
func (s *Stage) Scenario() *Scenario { return s.scenario }

// Entities returns how many entities were asked for.
func (s *Stage) Entities() int {
	s.countUsed.Store(true)
	return s.entities
}

// SetEntities changes what reports say, for a scenario whose count follows from something else.
func (s *Stage) SetEntities(n int) {
	s.countUsed.Store(true)
	s.entities = n
}

// reportedEntities returns the number that reports state. That is [Stage.Entities], unless set-up has ignored
// that number, or has made fewer and the world still has those.
func (s *Stage) reportedEntities() int {
	switch alive := s.world.Len(); {
	case s.countIgnored:
		return max(s.aliveAtStart, alive)
	case alive == s.aliveAtStart:
		return min(s.entities, alive)
	}
	return s.entities
}

// Settings returns the value of each setting.
func (s *Stage) Settings() map[string]json.RawMessage { return s.params.JSON() }

// AddMetric adds a figure to reports. It is measured between steps.
func (s *Stage) AddMetric(name string, measure func() float64) {
	s.metrics = append(s.metrics, metric{name: name, measure: measure})
}

// Metrics measures the figures, in the order in which they were added.
func (s *Stage) Metrics() []Metric {
	values := make([]Metric, len(s.metrics))
	for i, m := range s.metrics {
		values[i] = Metric{Name: m.name, Value: m.measure()}
	}
	return values
}
