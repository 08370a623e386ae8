package soa

import (
	"errors"
	"io"
	"runtime"

	"github.com/zeebo/xxh3"
)

// A file's body must be read whole before it is trusted. It is kept in blocks, each of which is dropped once it is
// decoded, so that the body and the rows made from it are never both in memory. A run that only just fits its machine
// must still be able to resume there.

const (
	blockSize = 1 << 20

	// The collector would wait for the heap to double, so it is run after this share of a large body.
	collectedShare = 8
	leastCollected = 16 << 20
)

type blocks struct {
	size int
	sum  uint64 // the XXH3 of all of them

	left    [][]byte // what has yet to be taken
	joined  []byte   // the memory of a result that spans blocks
	dropped int      // how many bytes since the last collection
}

func readBlocks(r io.Reader) (*blocks, error) {
	b := new(blocks)
	hash := xxh3.New()
	for size := 4 << 10; ; size = min(2*size, blockSize) {
		block := make([]byte, size)
		n, err := io.ReadFull(r, block)
		_, _ = hash.Write(block[:n]) // a hash takes any write
		b.left = append(b.left, block[:n])
		b.size += n
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			b.sum = hash.Sum64()
			return b, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// take returns the next n bytes, which must exist. They are valid until the next call.
func (b *blocks) take(n int) []byte {
	if first := b.left[0]; n <= len(first) {
		b.left[0] = first[n:]
		return first[:n]
	}
	b.joined = b.joined[:0]
	for n > len(b.left[0]) {
		b.joined = append(b.joined, b.left[0]...)
		n -= len(b.left[0])
		b.dropFirst()
	}
	b.joined = append(b.joined, b.left[0][:n]...)
	b.left[0] = b.left[0][n:]
	return b.joined
}

func (b *blocks) dropFirst() {
	b.left[0] = nil
	b.left = b.left[1:]
	b.dropped += blockSize
	if b.dropped >= max(leastCollected, b.size/collectedShare) {
		runtime.GC()
		b.dropped = 0
	}
}
