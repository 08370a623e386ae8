package abi

// GroupLanes is the most entities that a [Group] has.
const GroupLanes = 16

// Search is some groups of an index, and the entities that may be their neighbours. A kernel gives a lane to each
// entity of a group, and compares the candidates with all its lanes, one candidate at a time. It may read and write a
// whole vector past the end of a group.
type Search struct {
	Groups  []Group
	Centers [3]*float32 // the positions of the groups' entities, by number

	// These go by the number of a candidate. Where the search has no use for sizes or for layers, the mask is 0, and
	// the one element at number 0 changes nothing.
	Points              [3]*float32
	Sizes               *float32
	Layers              *uint32
	SizeMask, LayerMask int

	// The groups have runs of these. A search for the nearest has ranks in place of batches.
	Candidates *int32
	Batches    *Batch
	Ranks      *Rank
}

// Group is some consecutive entities of an index. Unlike the other structs it can never grow, as kernels know its size.
type Group struct {
	First, Len int      // the entities' numbers
	Out        int      // the row at which the first writes its results
	Self       int      // the number that the first must not find, or one far below 0
	Radii      *float32 // how far each looks, by lane
	Wanted     *uint32  // the layers that each wants, by lane

	LoBatch, HiBatch uint32
	LoRank, HiRank   uint32 // nearest first
}

// Batch is a run of a group's candidates. An offset is the candidate less Other, less the center less Own.
//
// Across the seam of a periodic world, the period is subtracted from whichever side is high. That is exact, where
// adding it to the low side would round, so offsets are the same both ways.
type Batch struct {
	// The candidates from Lo up to Plain need no Other, no size and no layer. Those from there up to Hi may.
	Lo, Plain, Hi uint32
	Own, Other    [3]float32
}

// Rank is one neighbour for each lane of a group.
type Rank struct {
	Number [GroupLanes]int32 // negative for a lane that has no more
	Offset [3][GroupLanes]float32
}
