package main

import (
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/systems"
)

// A packet is an encoded order.
type packet struct {
	step   uint64
	player int
	data   []byte
}

// A peer is one player's copy of the game.
type peer struct {
	app       *skein.App
	orders    *systems.Orders[rally]
	before    []skein.Snapshot // a ring of the states before the latest steps
	hashes    []uint64         // after each step; a rollback rewrites them
	rollbacks int
}

// newPeer starts a peer that can take orders up to delay steps late.
func newPeer(delay uint64) (*peer, error) {
	app := skein.New(skein.Config{Seed: seed})
	p := &peer{app: app, orders: addGame(app), before: make([]skein.Snapshot, delay+1)}
	return p, app.Start()
}

// receive submits orders, and runs again from the earliest that is late.
func (p *peer) receive(packets []packet) error {
	now := p.app.Schedule().Steps()
	from := now
	for _, in := range packets {
		order, err := p.orders.Decode(in.data)
		if err != nil {
			return err
		}
		if err := p.orders.Submit(in.step, in.player, order); err != nil {
			return err
		}
		from = min(from, in.step)
	}
	if from == now {
		return nil
	}
	if p.snapshot(from).Steps() != from {
		return fmt.Errorf("an order for step %d comes too late to roll back", from)
	}
	p.rollbacks++
	p.app.Restore(p.snapshot(from))
	for range now - from {
		if err := p.advance(p.app.Rerun); err != nil {
			return err
		}
	}
	return nil
}

// advance runs App.Step or App.Rerun. Reruns save too, since the old snapshots lack the late order.
func (p *peer) advance(run func() error) error {
	step := p.app.Schedule().Steps()
	p.app.Save(p.snapshot(step))
	if err := run(); err != nil {
		return err
	}
	p.hashes = append(p.hashes[:step], p.app.Hash())
	return nil
}

func (p *peer) snapshot(step uint64) *skein.Snapshot {
	return &p.before[step%uint64(len(p.before))]
}
