package skein

import (
	"encoding/json"
	"io"

	"github.com/skein/skein/internal/private"
)

// sharedStage is what a [Stage] shares with package cli.
type sharedStage Stage

type stagePart = private.Part[sharedStage]

// ReportedEntities returns the number of entities that reports state.
func (s *sharedStage) ReportedEntities() int { return (*Stage)(s).reportedEntities() }

// Branched reports whether the run has resumed with another seed or other settings than were saved.
func (s *sharedStage) Branched() bool { return s.branched }

// WriteCheckpoint writes a snapshot with a record that its [SavedRun] will share.
func (s *sharedStage) WriteCheckpoint(w io.Writer, progress json.RawMessage) error {
	return (*Stage)(s).writeCheckpoint(w, progress)
}

// progressPart is what a [SavedRun] shares with package cli: the record that its checkpoint was written with, or nil.
type progressPart = private.Part[json.RawMessage]
