package soa

import "fmt"

// Place names a row in four bytes, for long lists such as those that a [Gatherer] and a
// [DeferredSorter] take. Like a [Row], it is valid until the next structural change.
type Place uint32

// maxPlaceChunks is how many chunks a Place can tell apart, which is more than any query has.
const maxPlaceChunks = 1 << 32 / chunkRows

// NewPlace returns the place of a row in a chunk, given the chunk's [Chunk.Index].
// It panics if no query could have such a row.
func NewPlace(chunk, row int) Place {
	if uint(chunk) >= maxPlaceChunks || uint(row) >= chunkRows {
		panic(badRow{chunk: chunk, row: row})
	}
	return Place(chunk*chunkRows + row)
}

func (p Place) chunk() int { return int(p / chunkRows) }

func (p Place) row() uint32 { return uint32(p % chunkRows) }

// A badRow is the value of a panic. Unlike a call that formats a message, panicking with it leaves a function small
// enough to inline, and a loop free to keep its variables in registers.
type badRow struct{ chunk, row int }

func badPlace(p Place) badRow { return badRow{chunk: p.chunk(), row: int(p.row())} }

func (b badRow) Error() string {
	return fmt.Sprintf("soa: there is no row %d in chunk %d; make places from the query's chunks, "+
		"and anew after a structural change", b.row, b.chunk)
}
