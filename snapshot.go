package skein

// A snapshot file is the magic, a version (4 bytes, little-endian), the length (4) and
// the XXH3 (8) of a header in JSON, that header, and then the world as package soa writes it.

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Snapshot is all that decides an App's later steps, but for their input. The zero value
// is empty, and saving into one again reuses its memory.
type Snapshot struct {
	world    soa.Snapshot
	schedule systems.State
}

// Steps returns how many steps had run when s was saved.
func (s *Snapshot) Steps() uint64 { return s.schedule.Step }

// Save copies the App's state into s.
func (a *App) Save(s *Snapshot) {
	a.world.Save(&s.world)
	a.schedule.Save(&s.schedule)
}

// Restore rolls the App back to one of its own snapshots.
func (a *App) Restore(s *Snapshot) {
	a.world.Restore(&s.world)
	a.schedule.Restore(&s.schedule)
}

const (
	fileMagic     = "SKEINAPP"
	fileVersion   = 1
	maxHeaderSize = 1 << 30
)

type filePrefix struct {
	Magic         [len(fileMagic)]byte
	Version, Size uint32
	Sum           uint64
}

type fileHeader struct {
	Simulation int           `json:"simulation"`
	Scenario   string        `json:"scenario"`
	Entities   int           `json:"entities"`
	Settings   []string      `json:"settings"`
	Schedule   systems.State `json:"schedule"`
}

// WriteSnapshot writes the run's whole state, with its scenario and settings, as a
// versioned and checksummed file for [OpenSnapshot].
func (s *Stage) WriteSnapshot(w io.Writer) error {
	var snapshot Snapshot
	s.Save(&snapshot)
	header, err := json.Marshal(fileHeader{SimulationVersion, s.scenario.name, s.entities, s.params.Assignments(), snapshot.schedule})
	if err == nil && len(header) > maxHeaderSize {
		err = errors.New("its pending events take over 1 GiB")
	}
	if err == nil {
		err = binary.Write(w, binary.LittleEndian, filePrefix{[8]byte([]byte(fileMagic)), fileVersion, uint32(len(header)), xxh3.Hash(header)})
	}
	if err == nil {
		_, err = w.Write(header)
	}
	if err != nil {
		return fmt.Errorf("writing a snapshot: %w", err)
	}
	_, err = snapshot.world.WriteTo(w)
	return err
}

// SavedRun is a snapshot file whose header has been read. Pass it to [Scenario.Start], once.
type SavedRun struct {
	name   string
	header fileHeader
	rest   io.Reader
}

// OpenSnapshot reads the header of a file from [Stage.WriteSnapshot]. Errors about the
// file begin with name.
func OpenSnapshot(name string, r io.Reader) (*SavedRun, error) {
	saved := &SavedRun{name: name, rest: r}
	if err := saved.readHeader(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return saved, nil
}

func (s *SavedRun) readHeader() error {
	var prefix filePrefix
	raw, err := io.ReadAll(io.LimitReader(s.rest, int64(binary.Size(prefix))))
	if err != nil {
		return fmt.Errorf("cannot read it: %w", err)
	}
	if len(raw) == 0 || !bytes.HasPrefix([]byte(fileMagic), raw[:min(len(raw), len(fileMagic))]) {
		return errors.New("it is not a snapshot of a run")
	}
	if _, err := binary.Decode(raw, binary.LittleEndian, &prefix); err != nil {
		return errors.New("the snapshot is cut short")
	}
	if prefix.Version != fileVersion {
		return fmt.Errorf("the snapshot has format version %d, and this program reads version %d; use a newer build", prefix.Version, fileVersion)
	}
	header, err := io.ReadAll(io.LimitReader(s.rest, int64(min(prefix.Size, maxHeaderSize))))
	switch {
	case err != nil:
		return fmt.Errorf("cannot read it: %w", err)
	case len(header) < int(prefix.Size):
		return errors.New("the snapshot is cut short")
	case xxh3.Hash(header) != prefix.Sum || json.Unmarshal(header, &s.header) != nil:
		return errors.New("the snapshot's header is damaged")
	case s.header.Schedule.Rate < 1 || s.header.Schedule.Rate > systems.MaxRate:
		return fmt.Errorf("the snapshot has a rate of %d steps a second", s.header.Schedule.Rate)
	}
	return nil
}

// Scenario returns the name of the scenario that it was saved from.
func (s *SavedRun) Scenario() string { return s.header.Scenario }

// Rate returns its fixed steps a second, which the App that resumes it must have too.
func (s *SavedRun) Rate() int { return s.header.Schedule.Rate }

// Comparable reports whether it has this build's [SimulationVersion].
func (s *SavedRun) Comparable() bool { return s.header.Simulation == SimulationVersion }

func (s *SavedRun) restore(a *App) error {
	if err := a.schedule.Check(&s.header.Schedule); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	world, err := a.world.ReadSnapshot(s.rest)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	if !s.Comparable() {
		a.log.Warn(fmt.Sprintf("%s is from simulation version %d, and this is version %d; it runs, but hashes are not comparable", s.name, s.header.Simulation, SimulationVersion))
	}
	a.world.Restore(world)
	a.schedule.Restore(&s.header.Schedule)
	return nil
}
