package grid

import (
	"math"
	"slices"

	"github.com/skein/skein/internal/kernel"
)

// Entry is a point in a list of the nearest: the bits of its squared distance, and below them its id.
// Entries order as integers, and in the same way as float64s, of which every processor can take the
// least in one instruction.
type Entry int64

// MakeEntry returns the entry for the bits of a squared distance, which may be one above those of +Inf.
func MakeEntry(distance2 uint32, id int32) Entry { return Entry(distance2)<<32 | Entry(uint32(id)) }

// Distance2 returns the bits of the squared distance.
func (e Entry) Distance2() uint32 { return uint32(e >> 32) }

// ID returns the id.
func (e Entry) ID() int { return int(int32(e)) }

// Rank is one place in each lane's list. The entries lie as vector units interleave them: of each
// four lanes, the first two are in the first half and the others in the second.
type Rank [Lanes]Entry

// Lane returns a lane's entry.
func (r *Rank) Lane(lane int) *Entry { return &r[(lane&2*4+lane>>2*2+lane&1)&(Lanes-1)] }

// Packet is a search for the nearest points to each of [Lanes] centres at once.
type Packet struct {
	Centers [3][Lanes]float32
	Self    [Lanes]int32  // the id that each lane skips
	Wanted  [Lanes]uint32 // layers
	Ranks   []Rank        // nearest first; not empty
	Space

	// Furthest is the bits of a squared distance beyond which no lane wants anything.
	Furthest uint32

	distances [][Lanes]float32 // the assembly's scratch: from the centres to each point of a run
}

// Reset gives each list k places, which hold the lane's entry of empty.
func (p *Packet) Reset(k int, empty *Rank) {
	// Arrays of their own start on a cache line, and so no vector straddles two.
	if k > cap(p.Ranks) {
		p.Ranks = make([]Rank, max(k, 8))
		p.distances = make([][Lanes]float32, Lanes)
	}
	p.Ranks = p.Ranks[:k]
	for i := range p.Ranks {
		p.Ranks[i] = *empty
	}
	p.Furthest = slices.Max(empty[:]).Distance2()
}

func (p *Packet) entry(lane int, box *Box, id int32) Entry {
	var gaps [3]float32
	for axis := range gaps {
		center := p.Centers[axis][lane]
		gaps[axis] = p.gap(axis, center, center, box.Lo[axis], box.Hi[axis])
	}
	return MakeEntry(math.Float32bits(Length2(gaps[0], gaps[1], gaps[2])), id)
}

// Reaches reports whether some point below a child of a node could enter some lane's list,
// given the least id and the layers of those points.
func (p *Packet) Reaches(node *Node, child int, leastID int32, layers uint32) bool {
	last := &p.Ranks[len(p.Ranks)-1]
	if set := kernel.Active(); set != kernel.Go {
		return reaches(set, p, node, child, leastID, layers, last) != 0
	}
	box := node.Box(child)
	for lane, wanted := range &p.Wanted {
		if layers&wanted != 0 && p.entry(lane, &box, leastID) < *last.Lane(lane) {
			return true
		}
	}
	return false
}

// Admit offers each point of a run, from 1 to [Lanes] long, to every lane's list. If src has
// no ids, a point's id is its place. If it has no layers, every lane wants every point.
func (p *Packet) Admit(src *Tile, run Run) {
	last := &p.Ranks[len(p.Ranks)-1]
	if set := kernel.Active(); set != kernel.Go {
		admit(set, p, src, int(run.Lo), int(run.Hi), last)
		return
	}
	for i := run.Lo; i < run.Hi; i++ {
		id := int32(i)
		if len(src.IDs) > 0 {
			id = src.IDs[i]
		}
		point := [3]float32{src.Points[0][i], src.Points[1][i], src.Points[2][i]}
		box := Box{Lo: point, Hi: point}
		for lane, wanted := range &p.Wanted {
			if id == p.Self[lane] || len(src.Layers) > 0 && src.Layers[i]&wanted == 0 {
				continue
			}
			if entry := p.entry(lane, &box, id); entry < *last.Lane(lane) {
				p.insert(lane, entry)
			}
		}
	}
	p.Furthest = slices.Max(last[:]).Distance2()
}

func (p *Packet) insert(lane int, entry Entry) {
	for i := range p.Ranks {
		place := p.Ranks[i].Lane(lane)
		*place, entry = min(entry, *place), max(entry, *place)
	}
}
