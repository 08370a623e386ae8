package skein

import (
	"encoding/json"
	"fmt"

	"github.com/skein/skein/internal/params"
)

// Stage is a [Scenario] set up in an [App].
type Stage struct {
	*App
	scenario *Scenario
	params   params.Set
	entities int
	loaded   *Table
	metrics  []metric
	dump     *dumper
	resize   func(n int) error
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
func (s *Stage) Entities() int { return s.entities }

// Settings returns the value of each setting.
func (s *Stage) Settings() map[string]json.RawMessage { return s.params.JSON() }

// AddMetric adds a figure to reports. It is measured between steps.
func (s *Stage) AddMetric(name string, measure func() float64) {
	s.metrics = append(s.metrics, metric{name, measure})
}

// Metrics measures the figures, in the order in which they were added.
func (s *Stage) Metrics() []Metric {
	values := make([]Metric, len(s.metrics))
	for i, m := range s.metrics {
		values[i] = Metric{m.name, m.measure()}
	}
	return values
}

// OnResize says how to spawn or despawn entities until there are n.
func (s *Stage) OnResize(resize func(n int) error) { s.resize = resize }

// Resize changes the number of entities, between steps. Replays do not record it.
func (s *Stage) Resize(n int) error {
	if s.resize == nil {
		return fmt.Errorf("the scenario %q cannot be resized", s.scenario.name)
	}
	most, why := s.scenario.capacity()
	err := checkCount(n, most+s.entities, why)
	if err == nil {
		err = s.resize(n)
	}
	if err == nil {
		s.entities = n
	}
	return err
}
