package grid

import "github.com/skein/skein/internal/kernel"

// Probe passes the points that are nearer to Center than Radius plus any radius of their own,
// unless they have layers and none is wanted, or their ids are among those it skips.
type Probe struct {
	Center [3]float32
	Radius float32
	Wanted uint32

	// An id passes if id+Bias, wrapping around, is above Limit.
	Bias, Limit int32
}

// Skip makes the probe reject the ids from lo to hi, both included.
func (p *Probe) Skip(lo, hi int32) {
	p.Bias = -1<<31 - lo
	p.Limit = -1<<31 + (hi - lo)
}

// Hits is a list of neighbours.
type Hits struct {
	Offsets   Points
	IDs       []int32
	Distance2 []float32
}

// Within writes the points of a run of src that pass the probe to dst from position n on, and
// returns the new n. The run must not be empty, and there must be room for it. The radii and
// the layers of src may be empty.
func Within(dst *Hits, n int, src *Tile, run Run, probe *Probe) int {
	if set := kernel.Active(); set != kernel.Go {
		return within(set, dst, n, src, int(run.Lo), int(run.Hi), probe)
	}
	xs, ys, zs := src.Points[0][run.Lo:run.Hi], src.Points[1][run.Lo:run.Hi], src.Points[2][run.Lo:run.Hi]
	for i, id := range src.IDs[run.Lo:run.Hi] {
		x, y, z := xs[i]-probe.Center[0], ys[i]-probe.Center[1], zs[i]-probe.Center[2]
		d2, reach := Length2(x, y, z), probe.Radius
		if len(src.Radii) > 0 {
			reach = positive(reach + src.Radii[int(run.Lo)+i])
		}
		if d2 >= reach*reach || id+probe.Bias <= probe.Limit {
			continue
		}
		if len(src.Layers) == 0 || src.Layers[int(run.Lo)+i]&probe.Wanted != 0 {
			dst.Offsets[0][n], dst.Offsets[1][n], dst.Offsets[2][n] = x, y, z
			dst.IDs[n] = id
			dst.Distance2[n] = d2
			n++
		}
	}
	return n
}
