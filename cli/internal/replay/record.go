package replay

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein"
)

// Recorder writes a replay as its steps run.
type Recorder struct {
	stage *skein.Stage
	out   *bufio.Writer // keeps the first error
	sum   *xxh3.Hasher  // of all that has gone to out
	lines *json.Encoder // writes to both
}

func newRecorder(w io.Writer, stage *skein.Stage) *Recorder {
	r := &Recorder{stage: stage, out: bufio.NewWriter(w), sum: xxh3.New()}
	r.lines = json.NewEncoder(io.MultiWriter(r.out, r.sum))
	return r
}

// Record starts a replay from the stage's present state.
func Record(w io.Writer, stage *skein.Stage) (*Recorder, error) {
	// The snapshot's length comes before it. Encoding it twice saves holding it in memory.
	var length counter
	if err := stage.WriteSnapshot(&length); err != nil {
		return nil, err
	}
	r := newRecorder(w, stage)
	both := io.MultiWriter(r.out, r.sum)
	prefix := []byte(magic)
	prefix = binary.LittleEndian.AppendUint32(prefix, version)
	prefix = binary.LittleEndian.AppendUint64(prefix, uint64(length))
	_, _ = both.Write(prefix) // it fits the buffer
	return r, stage.WriteSnapshot(both)
}

// A counter counts the bytes that are written to it.
type counter uint64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// Continue adds to a replay, given all that had been flushed of it when the stage had its present state.
func Continue(w io.Writer, earlier io.Reader, stage *skein.Stage) (*Recorder, error) {
	r := newRecorder(w, stage)
	_, err := io.Copy(r.sum, earlier)
	return r, err
}

// AfterStep records the step that has just run.
func (r *Recorder) AfterStep() error {
	return r.lines.Encode(step{
		Input:      r.stage.Schedule().AppendInput(nil),
		Hash:       r.stage.Hash(),
		Components: componentHashes(r.stage.World()),
	})
}

// AfterFailure records the step that has just failed, which must be the last.
func (r *Recorder) AfterFailure(failure error) error {
	return r.lines.Encode(step{Input: r.stage.Schedule().AppendInput(nil), Failure: failure.Error()})
}

// Flush writes the steps so far.
func (r *Recorder) Flush() error { return r.out.Flush() }

// Finish ends the file.
func (r *Recorder) Finish() error {
	_, _ = r.out.Write(binary.LittleEndian.AppendUint64(nil, r.sum.Sum64())) // Flush returns the error
	return r.out.Flush()
}
