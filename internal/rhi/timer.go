package rhi

import (
	"time"

	"github.com/skein/skein/gfx"
)

// Stage is a part of a frame that is timed as one, and that users know as a render pass. It differs from a [Pass],
// which goes by target: the sky and all objects share one Pass, while bloom takes several.
type Stage uint8

// The stages, in the order in which they are drawn.
const (
	SkyStage         Stage = iota
	OpaqueStage            // opaque and masked objects
	TransparentStage       // blended and additive objects, and debug lines
	ResolveStage           // averages the samples of a World when its pass ends
	BloomStage
	PostStage // adds the bloom, and applies vignette, exposure and tone map
	CanvasStage

	StageCount
)

var stageNames = [StageCount]string{
	SkyStage:         "sky",
	OpaqueStage:      "opaque",
	TransparentStage: "transparent",
	ResolveStage:     "resolve",
	BloomStage:       "bloom",
	PostStage:        "post",
	CanvasStage:      "canvas",
}

// String returns the stage's name in a profile.
func (s Stage) String() string { return stageNames[s] }

// Stage returns the stage that a pipeline's draws belong to.
func (s *State) Stage() Stage {
	switch s.Program {
	case Sky:
		return SkyStage
	case Blur:
		return BloomStage
	case Composite:
		return PostStage
	case Flat:
		return CanvasStage
	case Surface:
	}
	if s.Blend <= gfx.Masked {
		return OpaqueStage
	}
	return TransparentStage
}

// TimerLatency is how many timed lists go by before a list's times are read. Drivers queue up to about three
// frames, so after four the GPU has nearly always finished.
const TimerLatency = 4

// Timer is a [Device] that can measure the GPU's time for lists that are Timed. The software back end is not one.
type Timer interface {
	// Timings returns what was learnt when the last timed list was submitted. It never waits for the GPU.
	Timings() Timings
}

// Timings is what a [Timer] knows after a timed list. Both arrays are indexed by [Stage].
type Timings struct {
	// Started marks the stages of that list, whose times are still to come.
	Started [StageCount]bool

	// Elapsed has the times of the timed list [TimerLatency] before it, with 0 for the stages that list lacked.
	// All are 0 if the GPU had not finished that list.
	Elapsed [StageCount]time.Duration
}
