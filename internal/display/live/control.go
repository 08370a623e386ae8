package live

import (
	"net/http"
	"strconv"
)

// The time scales that the page may set. At 0 a run would never end, and would not look paused either.
const (
	slowestScale = 0.001
	fastestScale = 1000
)

// controlState is what the page has done to the clock.
type controlState struct {
	paused      bool // the page, and not the program, has paused it
	stepPending bool // the next frame is to run a single step
	slowed      bool // the page has set a scale below 1
}

// status is the state of the run, for the top of the page.
type status struct {
	Title    string  `json:"title"`
	Step     uint64  `json:"step"`
	Entities int     `json:"entities"`
	Paused   bool    `json:"paused"`
	Scale    float64 `json:"scale"`
	Lockstep bool    `json:"lockstep"` // the scale has no effect
	Failure  string  `json:"failure,omitempty"`
}

// Slowed reports whether the page has set a time scale below 1, which still holds.
func (m *Monitor) Slowed() bool { return m.control.slowed && m.config.Clock.Scale() < 1 }

func (m *Monitor) status() status {
	clock := m.config.Clock
	return status{
		Title:    m.title,
		Step:     m.config.Schedule.Steps(),
		Entities: m.world.Len(),
		Paused:   clock.Paused(),
		Scale:    clock.Scale(),
		Lockstep: m.lockstep,
	}
}

// answerControl carries out the parameter "action": pause, resume, step, or scale with a "value".
func (m *Monitor) answerControl(r *http.Request) (status, error) {
	action, err := m.parseAction(r)
	if err != nil {
		return status{}, err
	}
	return betweenFrames(r.Context(), m, func() status {
		action()
		return m.status()
	})
}

func (m *Monitor) parseAction(r *http.Request) (action func(), err error) {
	query := r.URL.Query()
	switch name := query.Get("action"); name {
	case "pause":
		return func() { m.setPaused(true) }, nil
	case "resume":
		return func() { m.setPaused(false) }, nil
	case "step":
		return m.stepOnce, nil
	case "scale":
		scale, err := strconv.ParseFloat(query.Get("value"), 64)
		if usable := err == nil && scale >= slowestScale && scale <= fastestScale; !usable {
			return nil, badRequest("the time scale must be from %v to %v", slowestScale, fastestScale)
		}
		return func() { m.setScale(scale) }, nil
	default:
		return nil, badRequest("there is no action %q; choose pause, resume, step or scale", name)
	}
}

func (m *Monitor) setPaused(paused bool) {
	m.config.Clock.SetPaused(paused)
	m.control.paused = paused
}

func (m *Monitor) stepOnce() {
	m.config.Clock.StepOnce()
	m.control.paused = true
	m.control.stepPending = true
}

func (m *Monitor) setScale(scale float64) {
	m.config.Clock.SetScale(scale)
	m.control.slowed = scale < 1
}
