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
)

// Replay is a file that has been read and checked.
type Replay struct {
	Start *skein.SavedRun // the state before the first step
	name  string          // of the file, for messages
	steps []step
	next  int // the index of the step that is to run, or is running
}

// Read reads a whole replay. Its errors begin with name.
func Read(name string, r io.Reader) (*Replay, error) {
	snapshot, lines, err := readParts(r)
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

// readParts reads a whole file, checks it, and returns its snapshot and its lines of JSON.
func readParts(r io.Reader) (snapshot, lines []byte, err error) {
	buffered := bufio.NewReader(r)
	if err := checkPrefix(buffered); err != nil {
		return nil, nil, err
	}
	file, err := io.ReadAll(io.LimitReader(buffered, maxSize))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read it: %w", err)
	}
	end := len(file) - checksumSize
	if end < snapshotOffset || xxh3.Hash(file[:end]) != binary.LittleEndian.Uint64(file[end:]) {
		return nil, nil, errors.New("the replay is cut short, damaged or over 64 GiB: its checksum does not match")
	}
	body := file[snapshotOffset:end]
	length := min(binary.LittleEndian.Uint64(file[lengthOffset:]), uint64(len(body)))
	return body[:length], body[length:], nil
}

// checkPrefix consumes nothing. It refuses a file of another kind or version before all of that is read.
func checkPrefix(r *bufio.Reader) error {
	prefix, err := r.Peek(snapshotOffset)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot read it: %w", err)
	}
	if !bytes.HasPrefix(prefix, []byte(magic)) {
		return errors.New("it is not a replay")
	}
	if len(prefix) < snapshotOffset {
		return nil // the checksum will show that it is cut short
	}
	if found := binary.LittleEndian.Uint32(prefix[versionOffset:]); found != version {
		return fmt.Errorf("the replay has format version %d, and this program reads version %d; use a newer build",
			found, version)
	}
	return nil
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
	r.next++
	if want.Failure != "" {
		return fmt.Sprintf("the run parts from %s in step %d, which now succeeds; it had ended with %q",
			r.name, app.Schedule().Steps()-1, want.Failure)
	}
	if !r.Start.Comparable() || app.Hash() == want.Hash {
		return ""
	}
	where := fmt.Sprintf("the run parts from %s in step %d", r.name, app.Schedule().Steps()-1)
	got := componentHashes(app.World())
	// The world's order comes first, so that the answer is stable. Then come any components that only the record has.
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
