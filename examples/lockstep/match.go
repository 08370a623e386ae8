package main

import (
	"errors"

	"github.com/skein/skein/vec"
)

// A mailbox stands in for the network. It holds packets by the step at which they arrive.
type mailbox map[uint64][]packet

// play runs a match in which each order reaches the other peer from 0 to delay steps late, and so
// out of order. It returns the peers, stopped, once all orders have arrived.
func play(steps, delay uint64) (peers [players]*peer, err error) {
	var mail [players]mailbox
	for i := range peers {
		p, startErr := newPeer(delay)
		if startErr != nil {
			return peers, startErr
		}
		defer func() { err = errors.Join(err, p.app.Stop()) }()
		peers[i], mail[i] = p, mailbox{}
	}

	for now := range steps + delay {
		for i, p := range peers {
			r := vec.NewRand(seed, now, uint64(i), 0)
			if now >= steps || r.IntN(10) != 0 {
				continue
			}
			out := packet{now, i, p.orders.Encode(nil, rally{r.UnitVec3().Scale(50)})}
			due := now + uint64(r.IntN(int(delay)+1))
			mail[i][now] = append(mail[i][now], out)
			mail[1-i][due] = append(mail[1-i][due], out)
		}
		for i, p := range peers {
			if err := p.receive(mail[i][now]); err != nil {
				return peers, err
			}
			delete(mail[i], now)
			if now < steps {
				if err := p.advance(p.app.Step); err != nil {
					return peers, err
				}
			}
		}
	}
	return peers, nil
}
