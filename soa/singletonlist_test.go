package soa_test

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"github.com/skein/skein/soa"
)

func TestSingletonListIsPartOfTheState(t *testing.T) {
	initial := make([]float32, 10_000)
	world := soa.NewWorld()
	heights := soa.NewSingleton(world, "heights", initial)
	initial[0] = 5 // the world has its own copy
	atStart := world.Hash()

	heights.Get()[9999] = 1
	changed := world.Hash()
	if changed == atStart {
		t.Error("the hash misses a change to the last element")
	}
	var snapshot soa.Snapshot
	world.Save(&snapshot)
	var file bytes.Buffer
	if err := world.WriteSnapshot(&file); err != nil {
		t.Fatal(err)
	}
	copied := heights.Schema().Copy(soa.Entity{})

	for name, bringBack := range map[string]func(){
		"Restore":      func() { world.Restore(&snapshot) },
		"SetSingleton": func() { world.SetSingleton(copied) },
		"ReadSnapshot": func() {
			read, err := world.ReadSnapshot(bytes.NewReader(file.Bytes()))
			if err != nil {
				t.Fatal(err)
			}
			world.Restore(read)
		},
	} {
		for range 2 { // what brings it back must not share its memory
			heights.Set([]float32{7})
			bringBack()
			world.Shrink()
			if world.Hash() != changed {
				t.Errorf("%s does not bring it back", name)
			}
			heights.Get()[0] = 3
		}
	}
	world.Reset()
	wantSame(t, "the list after Reset", heights.Get(), make([]float32, 10_000))
}

func TestLentVariableHoldsTheValueOnlyWhileItsAccessesRun(t *testing.T) {
	world := soa.NewWorld()
	gravity := soa.NewSingleton(world, "gravity", 9)
	first, second := world.NewAccess(), world.NewAccess()
	var lent int
	soa.ReadSingleton(first, gravity).Lend(&lent)
	soa.ReadSingleton(second, gravity).Lend(&lent)

	gravity.Set(10)
	first.Run(func() {
		var other sync.WaitGroup
		other.Go(func() { second.Run(func() { wantSame(t, "in the second", []int{lent}, []int{10}) }) })
		other.Wait()
		wantSame(t, "in the first, once the second has ended", []int{lent}, []int{10})
	})
	wantSame(t, "afterwards", []int{lent}, []int{0})
}

func TestStoredSingletonListLoads(t *testing.T) {
	world := soa.NewWorld()
	heights := soa.NewSingleton(world, "heights", []float32{9})
	file, err := os.ReadFile("testdata/v2-singleton-list.snapshot")
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := world.ReadSnapshot(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	world.Restore(snapshot)
	wantSame(t, "the list", heights.Get(), []float32{1, 2.5, -3})
}
