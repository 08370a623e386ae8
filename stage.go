package skein

import (
	"encoding/json"
	"fmt"

	"github.com/skein/skein/internal/schema/params"
	"github.com/skein/skein/systems"
)

// Stage is a [Scenario] set up in an [App].
type Stage struct {
	*App
	scenario *Scenario
	params   params.Set
	entities int
	counted  bool // they were asked for
	loaded   *Table
	metrics  []metric
	dump     *dumper
	resizes  *systems.Orders[int64]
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

// SetEntities changes what reports say, for a scenario whose count follows from something else.
func (s *Stage) SetEntities(n int) { s.entities = n }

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

// OnResize says how to spawn or despawn entities until there are n. Call it once, at set-up.
// The function runs at the top of a step, and may use the whole world.
func (s *Stage) OnResize(resize func(n int) error) {
	s.resizes = systems.NewOrders[int64](s.schedule, "resize")
	access := s.world.NewAccess()
	access.Exclusive()
	s.schedule.Run("resize", access, func(systems.Context) error {
		orders := s.resizes.Current()
		n := int(orders[len(orders)-1].Value)
		if err := s.checkResize(n); err != nil { // a replay can ask for anything
			return err
		}
		s.entities = n
		return resize(n)
	}).Early().If(func(systems.Context) bool { return len(s.resizes.Current()) > 0 })
}

// Resize asks for another number of entities from the next step on. That is input, so
// replays record it.
func (s *Stage) Resize(n int) error {
	if s.resizes == nil {
		return fmt.Errorf("the scenario %q cannot be resized", s.scenario.name)
	}
	if err := s.checkResize(n); err != nil {
		return err
	}
	return s.resizes.Submit(s.schedule.Steps(), 0, int64(n))
}

func (s *Stage) checkResize(n int) error {
	most, why := s.scenario.capacity()
	return checkCount(n, most+s.entities, why)
}
