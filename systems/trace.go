package systems

import "github.com/skein/skein/soa"

// Digest is the hash of one component just after a system that may have changed it.
type Digest struct {
	Step      uint64 `json:"step"`
	System    string `json:"system"`
	Component string `json:"component"`
	Hash      uint64 `json:"hash,string"`
}

// Trace makes the schedule call report for all that each system, listener and batch of
// commands may have changed, which is how to find where two runs part. It is slow.
// Systems that run side by side call it at once. Nil turns it off.
func (s *Schedule) Trace(report func(Digest)) { s.trace = report }

// traceComponents reports the hashes of those components that are part of the simulation.
func (s *Schedule) traceComponents(system string, components []soa.Schema) {
	for _, c := range components {
		if !c.Is(soa.Presentation) {
			s.trace(Digest{Step: s.step, System: system, Component: c.Name(), Hash: c.Hash()})
		}
	}
}
