// Package replay stores a run: its start, and each step's input and hashes.
//
// Numbers in a file are little-endian, and the XXH3 covers all that comes before it:
//
//	"SKEINRPL" | version | length | snapshot       | a line of JSON | XXH3
//	 8 bytes     4         8        of that length   for each step    8
//
// A [Recorder] writes one as a run goes. A [Replay] feeds the same input to a run that starts from the snapshot, and
// compares the hashes after each step.
package replay

import (
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

const (
	magic   = "SKEINRPL"
	version = 1
	maxSize = 64 << 30

	// Offsets and sizes in the file, in bytes.
	versionOffset  = len(magic)
	lengthOffset   = versionOffset + 4
	snapshotOffset = lengthOffset + 8
	checksumSize   = 8
)

// step is one line of the file.
type step struct {
	Input      []systems.RawOrder `json:"input,omitempty"`
	Hash       uint64             `json:"hash,string"`       // of the whole state after the step
	Components map[string]string  `json:"components"`        // hashes by name, to say where a run has diverged
	Failure    string             `json:"failure,omitempty"` // of the step, which then has no hashes
}

// componentHashes leaves out the components that have nothing to hash.
func componentHashes(w *soa.World) map[string]string {
	hashes := map[string]string{}
	for _, c := range w.Schemas() {
		if hash := c.Hash(); hash != 0 {
			hashes[c.Name()] = fmt.Sprintf("%016x", hash)
		}
	}
	return hashes
}
