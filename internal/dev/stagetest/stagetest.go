// Package stagetest runs a scenario in a test of its physics.
package stagetest

import (
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
)

// Stage is a scenario that has been started, and that stops with its test.
type Stage struct {
	t     testing.TB
	stage *skein.Stage
}

// Start starts a scenario with some entities, and settings of the form KEY=VALUE.
func Start(t testing.TB, scenario *skein.Scenario, entities int, settings ...string) Stage {
	t.Helper()
	app := skein.New(skein.Config{Seed: 1, Workers: 1})
	stage, err := scenario.Start(app, skein.Options{Entities: &entities, Set: settings})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return Stage{t: t, stage: stage}
}

// After runs some more steps, and returns the metrics by their names.
func (s Stage) After(steps int) map[string]float64 {
	s.t.Helper()
	for range steps {
		simtest.Must(s.t, s.stage.Step())
	}
	metrics := map[string]float64{}
	for _, m := range s.stage.Metrics() {
		metrics[m.Name] = m.Value
	}
	return metrics
}
