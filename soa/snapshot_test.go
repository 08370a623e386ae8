package soa_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

const headerSize = 28

// sample returns a small world that uses every part of the file format.
func sample() *fixture {
	f := newFixture()
	f.TrackSpawnOrder()
	new(soa.Query).Changed(f.position)
	units := soa.Whole[unit](f.World, "unit")
	entities := f.line(4, f.label.With(labelOf(1)))
	f.Despawn(entities[1])
	f.Despawn(entities[2])
	f.Spawn(f.flag.Zero(), f.stun.With(labelOf(2)), units.With(unit{Name: "u", Mood: 1, Target: entities[3], Mesh: meshRef{id: [16]byte{1}}}))
	f.score.Set(-5)
	return f
}

func TestVersion1FileLoads(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.snapshot")
	wantEqual(t, "error", err, nil)
	f := sample()
	want := f.Hash()
	f.Reset()
	wantEqual(t, "error", load(f.World, file), nil)
	wantEqual(t, "hash", f.Hash(), want)
}

// sampleWithLists adds what only version 2 can hold: lists, and free handles as runs.
func sampleWithLists() *fixture {
	f := sample()
	f.Spawn(soa.List[label](f.World, "path").With([]label{labelOf(3), labelOf(4)}))
	f.DespawnBatch(f.SpawnBatch(5000))
	return f
}

func TestVersion2FileLoads(t *testing.T) {
	f := sampleWithLists()
	file, err := os.ReadFile("testdata/v2.snapshot")
	wantEqual(t, "error", err, nil)
	want := f.Hash()
	f.Reset()
	wantEqual(t, "error", load(f.World, file), nil)
	wantEqual(t, "hash", f.Hash(), want)
}

func TestBadFileIsAClearErrorAndChangesNothing(t *testing.T) {
	f := sample()
	good := save(t, f.World)
	f.line(3)
	hash, stats := f.Hash(), f.Stats()
	refused := func(file []byte, want string) {
		t.Helper()
		if err := load(f.World, file); !strings.Contains(fmt.Sprint(err), want) || err == nil || f.Hash() != hash || f.Stats() != stats {
			t.Fatalf("a file of %d bytes gave %v; want %q and no change", len(file), err, want)
		}
	}
	refused(nil, "the file is empty")
	refused([]byte("x,y,z\n1,2,3\n"), `not a snapshot: the file begins with "x,y,z\n1,"`)
	refused(slices.Concat(good[:8], []byte{3}, good[9:]), "format version 3")
	for i := 1; i < len(good); i++ {
		refused(good[:i], "cut short")
		refused(slices.Concat(good[:i], []byte{^good[i]}, good[i+1:]), "snapshot")
	}
}

func TestSnapshotLoadsAfterComponentsChange(t *testing.T) {
	old := soa.NewWorld()
	soa.Whole[int](old, "never used")
	e := old.Spawn(soa.Split[vec.Vec2, vec.Vec2s](old, "position").With(vec.Vec2{X: 1, Y: 2}), soa.Whole[label](old, "label").With(labelOf(3)))
	soa.NewSingleton(old, "wind", vec.Vec2{X: 4})
	file := save(t, old)

	type richer struct {
		Colour uint32
		Text   string
		Rank   int16
	}
	w := soa.NewWorld()
	wind := soa.NewSingleton(w, "wind", vec.Vec3{Y: 8, Z: 9})
	labels, position := soa.Whole[richer](w, "label"), soa.Whole[vec.Vec3](w, "position")
	wantEqual(t, "error", load(w, file), nil)
	wantEqual(t, "position", valueOf(t, position, e), vec.Vec3{X: 1, Y: 2})
	wantEqual(t, "label", valueOf(t, labels, e), richer{0, "label 3", 3})
	wantEqual(t, "wind", wind.Get(), vec.Vec3{X: 4, Z: 9})

	// The other way round, data would be lost.
	for want, into := range map[string]*soa.World{`field "Colour" in the component "label"`: old, `component "label", which this world lacks`: soa.NewWorld()} {
		if err := load(into, save(t, w)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// The body gets a true header, or the checksum would turn every input away.
func FuzzReadSnapshot(f *testing.F) {
	withList := func() *fixture {
		w := sample()
		soa.NewSingleton(w.World, "heights", []float32{1, 2})
		return w
	}
	good := save(f, withList().World)
	// The count of handles is the first thing in the body that a spawn changes.
	larger := withList()
	larger.line(100)
	handlesAt, other := headerSize, save(f, larger.World)
	for good[handlesAt] == other[handlesAt] {
		handlesAt++
	}
	f.Add(good[headerSize:])
	for i := headerSize; i < len(good); i++ {
		f.Add(slices.Concat(good[headerSize:i], []byte{good[i] + 1}, good[i+1:]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file := binary.LittleEndian.AppendUint64(slices.Clone(good[:12]), uint64(len(body)))
		file = append(binary.LittleEndian.AppendUint64(file, xxh3.Hash(body)), body...)
		w := withList()
		if before := w.Hash(); load(w.World, file) != nil {
			wantEqual(t, "hash after a refusal", w.Hash(), before)
			return
		}
		hash := w.Hash()
		again := save(t, w.World)
		wantEqual(t, "error on saving and loading again", load(w.World, again), nil)
		wantEqual(t, "hash", w.Hash(), hash)
		// A world may truly have given out a billion handles, and then its next spawn takes gigabytes.
		if binary.LittleEndian.Uint32(again[handlesAt:]) < 1<<20 {
			w.line(3)
		}
		new(soa.Query).Changed(w.position).Count()
		for _, e := range w.NewAccess().Query().AppendEntities(nil) {
			wantEqual(t, "Despawn", w.Despawn(e), true)
		}
		wantEqual(t, "entities left", w.Len(), 0)
	})
}
