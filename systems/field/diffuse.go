package field

import (
	"fmt"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

const (
	// mostShared is the part of its value that a cell gives to each neighbour in one sweep. Over 1/6, values
	// could overshoot in three dimensions.
	mostShared = 1.0 / 8

	maxSweeps = 1000 // in a step
)

// Diffusion says how a field spreads and fades.
type Diffusion struct {
	Rate  float32 // the diffusion coefficient: a point spreads to a variance of twice this a second, on each axis
	Decay float32 // in a second, each value falls to e to the minus this
}

// Diffuse adds a system that spreads and fades the field, as heat or a scent does. Nothing leaks through the sides of
// the lattice. A step is cut into as many sweeps as keep it stable: 8 × Rate × Dt / CellSize², rounded up. Over 1,000
// is an error.
func (f Field) Diffuse(s *systems.Schedule, name string, d Diffusion) *systems.System {
	if !(d.Rate >= 0 && d.Decay >= 0) {
		panic(fmt.Sprintf("field: the system %q needs a Rate and a Decay of 0 or more, not %+v", name, d))
	}
	st := &stencil{Diffusion: d, spare: make([]float32, f.lattice.Len())}
	st.sweepRows = st.sweep
	access := s.World().NewAccess()
	f.Write(access, &st.view)
	return s.Run(name, access, st.run)
}

// A stencil solves the heat equation by explicit finite differences.
type stencil struct {
	Diffusion
	view      View
	spare     []float32
	sweepRows func(w *jobs.Worker, lo, hi int) // bound once, so that no step allocates

	// The sweep under way.
	from, to     []float32
	shared, kept float32 // the part that goes to each neighbour, and the part that decay leaves
}

func (s *stencil) run(ctx systems.Context) error {
	s.view.mustBeWhole()
	shared := s.Rate * ctx.Dt() / (s.view.CellSize * s.view.CellSize)
	sweeps := max(1, -vec.Floor(-shared/mostShared))
	if sweeps > maxSweeps {
		return fmt.Errorf("a diffusion rate of %v would take %v sweeps a step, over the limit of %d; use larger cells",
			s.Rate, sweeps, maxSweeps)
	}
	s.shared = shared / sweeps
	s.kept = vec.Exp(-s.Decay * ctx.Dt() / sweeps)
	s.from, s.to = s.view.Values, s.spare
	for range int(sweeps) {
		ctx.Worker().For(int(s.view.Cells.Y*s.view.Cells.Z), s.sweepRows)
		s.from, s.to = s.to, s.from
	}
	if int(sweeps)%2 == 1 {
		copy(s.view.Values, s.spare)
	}
	return nil
}

// sweep works out the rows [lo, hi), each of which runs along X.
func (s *stencil) sweep(_ *jobs.Worker, lo, hi int) {
	n := s.view.Cells
	row := func(y, z int32) []float32 { return s.from[n.X*(y+n.Y*z):][:n.X] }
	left, _ := s.neighbours(0, n.X)
	_, right := s.neighbours(n.X-1, n.X)
	for number := int32(lo); number < int32(hi); number++ {
		y, z := number%n.Y, number/n.Y
		lowY, highY := s.neighbours(y, n.Y)
		lowZ, highZ := s.neighbours(z, n.Z)
		own, out := row(y, z), s.to[n.X*number:][:n.X]
		below, above, behind, ahead := row(lowY, z), row(highY, z), row(y, lowZ), row(y, highZ)
		before := own[left]
		for x, value := range own {
			after := own[right]
			if x+1 < len(own) {
				after = own[x+1]
			}
			inflow := (before - value) + (after - value)
			inflow += (below[x] - value) + (above[x] - value)
			inflow += (behind[x] - value) + (ahead[x] - value)
			out[x] = dropTiny((value + float32(s.shared*inflow)) * s.kept)
			before = value
		}
	}
}

// neighbours returns the cells on either side of one. At a closed side that is the cell itself, so nothing flows.
func (s *stencil) neighbours(cell, count int32) (low, high int32) {
	if s.view.Periodic {
		return (cell + count - 1) % count, (cell + 1) % count
	}
	return max(cell-1, 0), min(cell+1, count-1)
}

// dropTiny ends a fading value before it becomes subnormal, which some processors take a hundred times as long over.
func dropTiny(value float32) float32 {
	if vec.Abs(value) < 1e-30 {
		return 0
	}
	return value
}
