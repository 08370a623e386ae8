package skein

// A snapshot file is a prefix, a header in JSON, and then the world as package soa writes it. The numbers in the
// prefix are little-endian, and describe the header:
//
//	"SKEINAPP" | version | length | XXH3 | header | world
//	 8 bytes     4         4        8
//
// Snapshots that stay in memory are in rollback.go.

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/systems"
)

const (
	fileMagic     = "SKEINAPP"
	fileVersion   = 1
	maxHeaderSize = 1 << 30

	largeWorld = 100_000 // entities, whose snapshot takes far longer to read than to collect
)

type filePrefix struct {
	Magic   [len(fileMagic)]byte
	Version uint32
	Size    uint32 // of the header, in bytes
	Sum     uint64 // of the header
}

// fileHeader is what it takes to set the scenario up again, and the state that is not in the world.
type fileHeader struct {
	Simulation int           `json:"simulation"` // the writer's SimulationVersion
	Scenario   string        `json:"scenario"`
	Entities   int           `json:"entities"`
	Settings   []string      `json:"settings"` // each KEY=VALUE
	Schedule   systems.State `json:"schedule"`

	Progress json.RawMessage `json:"progress,omitempty"` // see Stage.writeCheckpoint
}

// WriteSnapshot writes the run's whole state, with its scenario and settings, as a
// versioned and checksummed file for [OpenSnapshot]. It makes no copy of the world.
func (s *Stage) WriteSnapshot(w io.Writer) error { return s.writeCheckpoint(w, nil) }

// writeCheckpoint writes a snapshot with the command's record of how much of its output is on disk, which may be nil.
func (s *Stage) writeCheckpoint(w io.Writer, progress json.RawMessage) error {
	header := fileHeader{
		Simulation: SimulationVersion,
		Scenario:   s.scenario.name,
		Entities:   s.entities,
		Settings:   s.params.Assignments(),
		Progress:   progress,
	}
	s.schedule.Save(&header.Schedule)
	if err := writeHeader(w, header); err != nil {
		return fmt.Errorf("writing a snapshot: %w", err)
	}
	return s.world.WriteSnapshot(w)
}

// writeHeader writes the prefix and the header.
func writeHeader(w io.Writer, header fileHeader) error {
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	if len(text) > maxHeaderSize {
		return errors.New("its pending events take over 1 GiB")
	}
	prefix := filePrefix{Version: fileVersion, Size: uint32(len(text)), Sum: xxh3.Hash(text)}
	copy(prefix.Magic[:], fileMagic)
	if err := binary.Write(w, binary.LittleEndian, prefix); err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// SavedRun is a snapshot file whose header has been read. Pass it to [Scenario.Start], once.
type SavedRun struct {
	progressPart

	name   string     // of the file, for messages
	header fileHeader // read and checked
	rest   io.Reader  // the world, which can be read only once set-up has registered its components
}

// OpenSnapshot reads the header of a file from [Stage.WriteSnapshot]. Errors about the
// file begin with name.
func OpenSnapshot(name string, r io.Reader) (*SavedRun, error) {
	header, err := readHeader(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	saved := &SavedRun{name: name, header: header, rest: r}
	saved.progressPart = private.Share(&saved.header.Progress)
	return saved, nil
}

var (
	errCutShort      = errors.New("the snapshot is cut short")
	errDamagedHeader = errors.New("the snapshot's header is damaged")
)

func readPrefix(r io.Reader) (prefix filePrefix, err error) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(binary.Size(prefix))))
	if err != nil {
		return prefix, fmt.Errorf("cannot read it: %w", err)
	}
	magic := raw[:min(len(raw), len(fileMagic))] // a file that ends within it is only cut short
	if len(magic) == 0 || !bytes.HasPrefix([]byte(fileMagic), magic) {
		return prefix, errors.New("it is not a snapshot of a run")
	}
	if _, err := binary.Decode(raw, binary.LittleEndian, &prefix); err != nil {
		return prefix, errCutShort
	}
	if prefix.Version != fileVersion {
		return prefix, fmt.Errorf(
			"the snapshot has format version %d, and this program reads version %d; use a newer build",
			prefix.Version, fileVersion)
	}
	return prefix, nil
}

// readHeader reads the prefix and the header, and no further.
func readHeader(r io.Reader) (header fileHeader, err error) {
	prefix, err := readPrefix(r)
	if err != nil {
		return header, err
	}
	text, err := io.ReadAll(io.LimitReader(r, int64(min(prefix.Size, maxHeaderSize))))
	if err != nil {
		return header, fmt.Errorf("cannot read it: %w", err)
	}
	if len(text) < int(prefix.Size) {
		return header, errCutShort
	}
	if xxh3.Hash(text) != prefix.Sum {
		return header, errDamagedHeader
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return header, errDamagedHeader
	}
	if rate := header.Schedule.Rate; rate < 1 || rate > systems.MaxRate {
		return header, fmt.Errorf("the snapshot has a rate of %d steps a second", rate)
	}
	if dt := header.Schedule.Dt; dt != 0 && (dt < systems.MinDt || dt > systems.MaxDt) {
		return header, fmt.Errorf("the snapshot has steps of %v seconds", dt)
	}
	return header, nil
}

// Scenario returns the name of the scenario that it was saved from.
func (s *SavedRun) Scenario() string { return s.header.Scenario }

// Steps returns how many steps had run when the snapshot was written.
func (s *SavedRun) Steps() uint64 { return s.header.Schedule.Step }

// Rate returns its fixed steps a second, which the App that resumes it must have too.
func (s *SavedRun) Rate() int { return s.header.Schedule.Rate }

// Comparable reports whether it has this build's [SimulationVersion].
func (s *SavedRun) Comparable() bool { return s.header.Simulation == SimulationVersion }

// restore reads the rest of the file into an App that its scenario has set up. If it fails, nothing has changed.
// The seed may be nil.
func (s *SavedRun) restore(a *App, seed *uint64) error {
	if err := a.schedule.Check(&s.header.Schedule); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	world, err := a.world.ReadSnapshot(s.rest)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	if !s.Comparable() {
		a.log.Warn(fmt.Sprintf(
			"%s is from simulation version %d, and this is version %d; it runs, but hashes are not comparable",
			s.name, s.header.Simulation, SimulationVersion))
	}
	a.world.Restore(world)
	if a.world.Len() >= largeWorld {
		runtime.GC() // so that the first steps reuse the snapshot's memory
	}
	state := s.header.Schedule
	if seed != nil {
		state.Seed = *seed
	}
	a.schedule.Restore(&state)
	return nil
}
