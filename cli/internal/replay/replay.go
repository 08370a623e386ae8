// Package replay stores a run: its start, and each step's input and hashes.
//
// A file is the magic, a version (4 bytes, little-endian), the length of a snapshot (8),
// that snapshot, a line of JSON for each step, and the XXH3 (8) of all that came before.
package replay

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

const (
	magic      = "SKEINRPL"
	version    = 1
	prefixSize = len(magic) + 4 + 8
	maxSize    = 64 << 30
)

type step struct {
	Input      []systems.RawOrder `json:"input,omitempty"`
	Hash       uint64             `json:"hash,string"`
	Components map[string]string  `json:"components"`
}

func componentHashes(w *soa.World) map[string]string {
	hashes := map[string]string{}
	for _, c := range w.Schemas() {
		if hash := c.Hash(); hash != 0 {
			hashes[c.Name()] = fmt.Sprintf("%016x", hash)
		}
	}
	return hashes
}

// Recorder writes a replay as its steps run.
type Recorder struct {
	stage *skein.Stage
	out   *bufio.Writer // keeps the first error
	sum   *xxh3.Hasher
	lines *json.Encoder
}

// Record starts a replay from the stage's present state.
func Record(w io.Writer, stage *skein.Stage) (*Recorder, error) {
	var start bytes.Buffer
	if err := stage.WriteSnapshot(&start); err != nil {
		return nil, err
	}
	r := &Recorder{stage: stage, out: bufio.NewWriter(w), sum: xxh3.New()}
	both := io.MultiWriter(r.out, r.sum)
	r.lines = json.NewEncoder(both)
	prefix := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte(magic), version), uint64(start.Len()))
	_, err := io.Copy(both, io.MultiReader(bytes.NewReader(prefix), &start))
	return r, err
}

// AfterStep records the step that has just run.
func (r *Recorder) AfterStep() error {
	return r.lines.Encode(step{r.stage.Schedule().AppendInput(nil), r.stage.Hash(), componentHashes(r.stage.World())})
}

// Finish ends the file.
func (r *Recorder) Finish() error {
	_, _ = r.out.Write(binary.LittleEndian.AppendUint64(nil, r.sum.Sum64()))
	return r.out.Flush()
}

// Replay is a file that has been read and checked.
type Replay struct {
	Start *skein.SavedRun
	name  string
	steps []step
	next  int
}

// Read reads a whole replay. Its errors begin with name.
func Read(name string, r io.Reader) (*Replay, error) {
	snapshot, lines, err := unwrap(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	replay := &Replay{name: name}
	for line := range bytes.Lines(lines) {
		var s step
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, fmt.Errorf("%s: step %d is damaged: %w", name, len(replay.steps), err)
		}
		replay.steps = append(replay.steps, s)
	}
	replay.Start, err = skein.OpenSnapshot(name, bytes.NewReader(snapshot))
	return replay, err
}

func unwrap(r io.Reader) (snapshot, lines []byte, err error) {
	buffered := bufio.NewReader(r)
	prefix, err := buffered.Peek(prefixSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, fmt.Errorf("cannot read it: %w", err)
	case !bytes.HasPrefix(prefix, []byte(magic)):
		return nil, nil, errors.New("it is not a replay")
	case err == nil && binary.LittleEndian.Uint32(prefix[len(magic):]) != version:
		return nil, nil, fmt.Errorf("the replay has format version %d, and this program reads version %d; use a newer build", binary.LittleEndian.Uint32(prefix[len(magic):]), version)
	}
	file, err := io.ReadAll(io.LimitReader(buffered, maxSize))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read it: %w", err)
	}
	end := len(file) - 8
	if end < prefixSize || xxh3.Hash(file[:end]) != binary.LittleEndian.Uint64(file[end:]) {
		return nil, nil, errors.New("the replay is cut short, damaged or over 64 GiB: its checksum does not match")
	}
	body := file[prefixSize:end]
	size := min(binary.LittleEndian.Uint64(file[prefixSize-8:]), uint64(len(body)))
	return body[:size], body[size:], nil
}

// Steps returns the number of steps.
func (r *Replay) Steps() int { return len(r.steps) }

// BeforeStep gives the next step its input.
func (r *Replay) BeforeStep(app *skein.App) error {
	if err := app.Schedule().ReplaceInput(r.steps[r.next].Input); err != nil {
		return fmt.Errorf("%s, step %d: %w", r.name, app.Schedule().Steps(), err)
	}
	return nil
}

// AfterStep returns how the step that has just run differs from the record, or "".
func (r *Replay) AfterStep(app *skein.App) (difference string) {
	want := r.steps[r.next]
	if r.next++; !r.Start.Comparable() || app.Hash() == want.Hash {
		return ""
	}
	where := fmt.Sprintf("the run parts from %s in step %d", r.name, app.Schedule().Steps()-1)
	got := componentHashes(app.World())
	var names []string
	for _, c := range app.World().Schemas() {
		names = append(names, c.Name())
	}
	for _, name := range append(names, slices.Sorted(maps.Keys(want.Components))...) {
		if got[name] != want.Components[name] {
			return fmt.Sprintf("%s: the component %q differs", where, name)
		}
	}
	return where + ": the components agree, but free entities, held input or pending events do not"
}
