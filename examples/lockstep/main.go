// Lockstep plays one game on two peers whose orders reach each other some steps late. Each
// runs ahead without waiting, and rolls back when an order arrives for a step that it has run.
// Both must agree, at every step, with a run that had all orders on time.
//
//	go run ./examples/lockstep -steps 600 -delay 8
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/skein/skein/systems"
)

func main() {
	log.SetFlags(0)
	steps := flag.Uint64("steps", 600, "steps to play")
	delay := flag.Uint64("delay", 8, "the most steps by which an order is late")
	flag.Parse()
	if err := run(os.Stdout, *steps, *delay); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, steps, delay uint64) error {
	if steps == 0 || delay > systems.InputWindow {
		return fmt.Errorf("want at least 1 step, and a delay of at most %d", systems.InputWindow)
	}
	onTime, err := play(steps, 0)
	if err != nil {
		return err
	}
	late, err := play(steps, delay)
	if err != nil {
		return err
	}
	want := onTime[0].hashes
	fmt.Fprintf(out, "on time  %016x\n", want[steps-1])
	for i, p := range late {
		fmt.Fprintf(out, "peer %d   %016x after %d rollbacks\n", i, p.hashes[steps-1], p.rollbacks)
		if !slices.Equal(p.hashes, want) {
			err = errors.Join(err, fmt.Errorf("peer %d is out of sync", i))
		}
	}
	return err
}
