package live

import (
	"net/http"

	"github.com/skein/skein/systems"
)

type scheduleReply struct {
	Systems []systemRow `json:"systems"` // phase by phase
	Events  []eventRow  `json:"events"`
	Problem string      `json:"problem,omitempty"` // why the systems cannot be ordered
}

type systemRow struct {
	Name        string    `json:"name"`
	Phase       string    `json:"phase"`
	Level       int       `json:"level"` // from 1; systems of a phase with the same one may run side by side
	Waits       []waitRow `json:"waits"`
	Disabled    bool      `json:"disabled"`
	Conditional bool      `json:"conditional"`
}

type waitRow struct {
	For    string `json:"for"`
	Reason string `json:"reason"`
}

type eventRow struct {
	Name       string   `json:"name"`
	Immediate  bool     `json:"immediate"`
	Publishers []string `json:"publishers"`
	Readers    []string `json:"readers"`
	Listeners  []string `json:"listeners"`
}

func (m *Monitor) answerSchedule(r *http.Request) (scheduleReply, error) {
	return betweenFrames(r.Context(), m, func() scheduleReply {
		description, err := m.config.Schedule.Describe()
		if err != nil {
			return scheduleReply{Problem: err.Error()}
		}
		return scheduleOf(description)
	})
}

func scheduleOf(description systems.Description) scheduleReply {
	var answer scheduleReply
	levels := map[string]int{}
	for _, system := range description.Systems {
		row := systemRow{
			Name:        system.Name,
			Phase:       system.Phase.String(),
			Level:       1,
			Disabled:    system.Disabled,
			Conditional: system.Conditional,
		}
		for _, wait := range system.Waits {
			row.Level = max(row.Level, levels[wait.For]+1)
			row.Waits = append(row.Waits, waitRow{For: wait.For, Reason: wait.Reason})
		}
		levels[system.Name] = row.Level
		answer.Systems = append(answer.Systems, row)
	}
	for _, event := range description.Events {
		answer.Events = append(answer.Events, eventRow{
			Name:       event.Name,
			Immediate:  event.Immediate,
			Publishers: event.Publishers,
			Readers:    event.Readers,
			Listeners:  event.Listeners,
		})
	}
	return answer
}
