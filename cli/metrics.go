package cli

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/average"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

// metrics measures a run's metrics at most once in a step, and keeps their averages over time.
type metrics struct {
	stage    *skein.Stage
	values   []skein.Metric
	measured uint64      // the step that those are of
	sums     *timeSums   // nil without --average-from
	fail     func(error) // hears of a metric that panics; nil once one has
}

// timeSums is the state of --average-from.
type timeSums struct {
	From   uint64                     `json:"from"`
	Series map[string]*average.Series `json:"series"` // by metric
}

// savedMetric is the value that one had when a snapshot was written.
type savedMetric struct {
	Name  string        `json:"name"`
	Value average.Exact `json:"value"`
}

func (m *metrics) start(stage *skein.Stage, averageFrom *command.Count, earlier progress, fail func(error)) {
	m.stage = stage
	m.fail = fail
	m.measured = stage.Schedule().Steps()
	m.measure()
	// Many metrics are totals of the last step, which no snapshot of the world holds.
	for i, metric := range m.values {
		if at := slices.IndexFunc(earlier.Metrics, func(s savedMetric) bool { return s.Name == metric.Name }); at >= 0 {
			m.values[i].Value = float64(earlier.Metrics[at].Value)
		}
	}
	if averageFrom == nil {
		return
	}
	from := uint64(*averageFrom)
	if earlier.Sums != nil && earlier.Sums.From == from && earlier.Sums.Series != nil {
		m.sums = earlier.Sums
		return
	}
	if from < m.measured {
		stage.Log().Warn(fmt.Sprintf(
			"--average-from is %d, but the averages can only begin where this run does, at step %d", from, m.measured))
	}
	m.sums = &timeSums{From: from, Series: map[string]*average.Series{}}
	m.afterStep()
}

func (m *metrics) current() []skein.Metric {
	if step := m.stage.Schedule().Steps(); step != m.measured {
		m.measure()
		m.measured = step
	}
	return m.values
}

// measure gives up on the metrics if one panics, and keeps them at NaN, so that the run's other results are not lost.
func (m *metrics) measure() {
	if m.fail == nil {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			for i := range m.values {
				m.values[i].Value = math.NaN()
			}
			m.fail(
				fmt.Errorf("a metric panicked at step %d: %v\n\n%s", m.stage.Schedule().Steps(), value, debug.Stack()),
			)
			m.fail = nil
		}
	}()
	m.values = m.stage.Metrics()
}

func (m *metrics) afterStep() {
	if m.sums == nil || m.stage.Schedule().Steps() < m.sums.From {
		return
	}
	for _, metric := range m.current() {
		if m.sums.Series[metric.Name] == nil {
			m.sums.Series[metric.Name] = new(average.Series)
		}
		m.sums.Series[metric.Name].Add(metric.Value)
	}
}

func (m *metrics) saved() (saved []savedMetric) {
	for _, metric := range m.current() {
		saved = append(saved, savedMetric{Name: metric.Name, Value: average.Exact(metric.Value)})
	}
	return saved
}

// averages returns nil without --average-from.
func (m *metrics) averages() map[string]report.Average {
	if m.sums == nil {
		return nil
	}
	finite := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	averages := map[string]report.Average{}
	for _, metric := range m.values {
		var result report.Average
		if series := m.sums.Series[metric.Name]; series != nil {
			mean, standardError := series.Result()
			result = report.Average{Mean: finite(mean), StandardError: finite(standardError), Samples: series.Samples}
		}
		averages[metric.Name] = result
	}
	return averages
}
