package jobs

import "math/bits"

// A loop is cut into a share for each worker, and each worker begins with the share of its own index. So one loop after
// another over the same data finds it in the caches where the last one left it, with no record kept between them.
//
// Thieves cannot choose what they steal. So the first jobs of a loop are not ranges but tickets, each good for any one
// share. A worker that finds its own share taken has the next that is free,
// and stealing within shares evens out the rest.

// maxShares is the bits of a word. Beyond that many workers, several prefer each share.
const maxShares = 64

// claimShare returns the range of a share that no worker has begun. The caller must have a ticket.
func (l *loop) claimShare(w *Worker) (lo, hi int) {
	preferred := w.index % w.pool.size * l.shares / w.pool.size
	all := ^uint64(0) >> (maxShares - l.shares)
	for {
		free := bits.RotateLeft64(all&^l.claimed.Load(), -preferred)
		share := (preferred + bits.TrailingZeros64(free)) % maxShares
		if bit := uint64(1) << share; l.claimed.Or(bit)&bit == 0 {
			return l.shareStart(share), l.shareStart(share + 1)
		}
	}
}

func (l *loop) shareStart(share int) int {
	return l.items/l.shares*share + min(share, l.items%l.shares)
}

// maySplit reports whether ranges should be offered to thieves. Until every share has been begun they had better take
// tickets, unless there are too few of those to go round.
func (l *loop) maySplit(w *Worker) bool {
	return w.pool.size > maxShares || bits.OnesCount64(l.claimed.Load()) == l.shares
}
