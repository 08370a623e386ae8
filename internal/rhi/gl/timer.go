//go:build gl

package gl

// The GPU runs behind the processor, and asking for a query's result too early blocks until it has caught up. So
// timed frames take turns in a ring of slots, each with a query for every stage. A slot is read only when its turn
// comes again, just before it is reused:
//
//	frame      0  1  2  3  4  5  6
//	slot       0  1  2  3  0  1  2
//	times of   -  -  -  -  0  1  2
//
// Reading no earlier than that gives each frame the times of one frame at most, never the sum of two.

import (
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/internal/rhi"
)

// queries is a set of timer queries, numbered from 0. It is an interface so that tests can play a slow GPU.
type queries interface {
	begin(query int) // only one may be open at a time
	end()
	ready(query int) bool
	result(query int) time.Duration // blocks unless the query is ready
}

// A timer measures the stages of frames. Between endFrame and the next beginFrame, enter does nothing.
type timer struct {
	queries queries
	issued  [rhi.TimerLatency][rhi.StageCount]bool // by slot, the queries that its last frame used
	slot    int                                    // of the frame under way, or else of the last
	elapsed [rhi.StageCount]time.Duration          // what that slot held before

	inFrame bool
	open    bool      // a query has begun and not ended
	stage   rhi.Stage // of the open query
}

// query returns the number of a stage's query in the current slot.
func (t *timer) query(stage rhi.Stage) int { return t.slot*int(rhi.StageCount) + int(stage) }

// beginFrame moves on to the oldest slot, and takes its results before the new frame overwrites them.
func (t *timer) beginFrame() {
	t.slot = (t.slot + 1) % rhi.TimerLatency
	t.elapsed = t.readSlot()
	clear(t.issued[t.slot][:])
	t.inFrame = true
}

// readSlot drops the whole frame if any stage is not ready, as the rest would add up to a total that is too low.
func (t *timer) readSlot() [rhi.StageCount]time.Duration {
	var elapsed [rhi.StageCount]time.Duration
	for stage := range rhi.StageCount {
		if !t.issued[t.slot][stage] {
			continue
		}
		if !t.queries.ready(t.query(stage)) {
			return [rhi.StageCount]time.Duration{}
		}
		elapsed[stage] = t.queries.result(t.query(stage))
	}
	return elapsed
}

// enter makes the commands that follow count towards a stage.
func (t *timer) enter(stage rhi.Stage) {
	if !t.inFrame || (t.open && t.stage == stage) {
		return
	}
	t.endQuery()
	t.queries.begin(t.query(stage))
	t.issued[t.slot][stage] = true
	t.open = true
	t.stage = stage
}

func (t *timer) endFrame() {
	t.endQuery()
	t.inFrame = false
}

func (t *timer) endQuery() {
	if t.open {
		t.queries.end()
		t.open = false
	}
}

func (t *timer) timings() rhi.Timings {
	return rhi.Timings{Started: t.issued[t.slot], Elapsed: t.elapsed}
}

func (d *device) Timings() rhi.Timings { return d.timer.timings() }

// driverQueries is the queries of OpenGL. They measure elapsed time, since macOS has no working timestamps.
type driverQueries struct {
	names  [rhi.TimerLatency * int(rhi.StageCount)]uint32 // 0 until first used
	answer uint64                                         // a local variable passed to C would be allocated each time
}

func (q *driverQueries) begin(query int) {
	if q.names[query] == 0 {
		gl.GenQueries(1, &q.names[query])
	}
	gl.BeginQuery(gl.TIME_ELAPSED, q.names[query])
}

func (*driverQueries) end() { gl.EndQuery(gl.TIME_ELAPSED) }

func (q *driverQueries) ready(query int) bool {
	gl.GetQueryObjectui64v(q.names[query], gl.QUERY_RESULT_AVAILABLE, &q.answer)
	return q.answer != gl.FALSE
}

func (q *driverQueries) result(query int) time.Duration {
	gl.GetQueryObjectui64v(q.names[query], gl.QUERY_RESULT, &q.answer)
	return time.Duration(q.answer)
}

// free passes every name, as OpenGL ignores those that are 0.
func (q *driverQueries) free() { gl.DeleteQueries(int32(len(q.names)), &q.names[0]) }
