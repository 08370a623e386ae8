package replay

import (
	"bufio"
	"bytes"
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

// Record starts a replay from the stage's present state.
func Record(w io.Writer, stage *skein.Stage) (*Recorder, error) {
	var snapshot bytes.Buffer
	if err := stage.WriteSnapshot(&snapshot); err != nil {
		return nil, err
	}
	r := &Recorder{stage: stage, out: bufio.NewWriter(w), sum: xxh3.New()}
	both := io.MultiWriter(r.out, r.sum)
	r.lines = json.NewEncoder(both)

	prefix := []byte(magic)
	prefix = binary.LittleEndian.AppendUint32(prefix, version)
	prefix = binary.LittleEndian.AppendUint64(prefix, uint64(snapshot.Len()))
	_, err := io.Copy(both, io.MultiReader(bytes.NewReader(prefix), &snapshot))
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

// Finish ends the file.
func (r *Recorder) Finish() error {
	_, _ = r.out.Write(binary.LittleEndian.AppendUint64(nil, r.sum.Sum64())) // Flush returns the error
	return r.out.Flush()
}
