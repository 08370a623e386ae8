package live

import (
	"bytes"
	"math"
	"net/http"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
)

// shownFrames is how many frames the charts have room for, and so the most that one answer holds.
const shownFrames = 240

// A frameUpdate is what a task copies of the profile.
type frameUpdate struct {
	Status  status
	Capture profiler.Capture // whose Recent are the frames that were asked for, with their slices
}

// framesReply is a frameUpdate for the page.
type framesReply struct {
	Status status              `json:"status"`
	Zones  []profiler.ZoneInfo `json:"zones"`
	Frames []profiler.Frame    `json:"frames"` // without their slices, until the run ends
	Window int                 `json:"window"` // how many frames the page is to keep
	Report *report.Report      `json:"report"` // of the whole run, but with no percentiles
}

// answerFrames gives the frames from the number "from" on, or none without that parameter.
func (m *Monitor) answerFrames(r *http.Request) (framesReply, error) {
	from, err := countParameter(r, "from", math.MaxInt)
	if err != nil {
		return framesReply{}, err
	}
	update, err := betweenFrames(r.Context(), m, func() frameUpdate { return m.copyFrames(from) })
	if err != nil {
		return framesReply{}, err
	}
	return m.replyOf(update), nil
}

// answerEnd waits for the run to end, and gives its last frames. They keep their slices, as the page cannot ask later.
func (m *Monitor) answerEnd(r *http.Request) (framesReply, error) {
	select {
	case <-m.ended:
		answer := m.replyOf(m.last)
		answer.Frames = m.last.Capture.Recent
		return answer, nil
	case <-r.Context().Done():
		return framesReply{}, r.Context().Err()
	}
}

// copyFrames copies the totals, and the latest frames whose numbers are at least from.
func (m *Monitor) copyFrames(from int) frameUpdate {
	update := frameUpdate{Status: m.status()}
	capture := &update.Capture
	m.profiler.Peek(capture, 0) // to learn how many frames there have been
	m.profiler.Peek(capture, min(max(0, capture.Frames-from), shownFrames))
	for i := range capture.Recent {
		capture.Recent[i].Slices = private.Of(m.profiler).Timeline(capture.Recent[i].Number)
	}
	return update
}

// replyOf sums an update up, and puts its timelines by until they are asked for. It leaves the update as it is.
func (m *Monitor) replyOf(update frameUpdate) framesReply {
	answer := framesReply{Status: update.Status, Window: shownFrames}
	for _, zone := range update.Capture.Zones {
		answer.Zones = append(answer.Zones, zone.ZoneInfo)
	}
	for _, frame := range update.Capture.Recent {
		m.timelines.put(frame.Number, frame.Slices)
		frame.Slices = nil
		answer.Frames = append(answer.Frames, frame)
	}
	totals := update.Capture
	totals.Recent = nil
	answer.Report = report.New(report.Run{}, &totals)
	return answer
}

// serveCapture sends a capture for the browser to save, so the page needs no way to write files on this machine.
func (m *Monitor) serveCapture(w http.ResponseWriter, r *http.Request) {
	run := report.ThisRun("")
	capture, err := betweenFrames(r.Context(), m, func() *profiler.Capture {
		m.config.Describe(&run)
		return m.profiler.Capture()
	})
	var file bytes.Buffer
	if err == nil {
		err = report.New(run, capture).WriteCapture(&file)
	}
	if err != nil {
		replyWithError(w, err)
		return
	}
	reply(w, "application/octet-stream", file.Bytes())
}
