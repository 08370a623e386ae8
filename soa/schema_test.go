package soa_test

import (
	"fmt"
	"math"
	"testing"
	"unsafe"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

type mood uint8

func (mood) EnumNames() []string { return []string{"calm", "angry"} }

type meshRef struct {
	id    [16]byte
	cache *int
}

func (r *meshRef) UUID() [16]byte      { return r.id }
func (r *meshRef) SetUUID(id [16]byte) { *r = meshRef{id: id} }

type unit struct {
	Name   string `soa:"readonly"`
	Ready  bool
	Level  int8
	Seed   uint64 `soa:"hidden"`
	Mood   mood
	Route  [2]vec.Vec2 `soa:"range=-0.1..0.1"`
	Weight float64
	Target soa.Entity
	Mesh   meshRef
	Cache  []int `soa:"unsaved"`
}

func fieldOf(t *testing.T, s soa.Schema, path string) soa.Field {
	t.Helper()
	f, ok := s.Field(path)
	wantEqual(t, path+" exists", ok, true)
	return f
}

func TestSchemaListsGetsAndSetsFields(t *testing.T) {
	w := soa.NewWorld()
	units := soa.Whole[unit](w, "unit", soa.Hidden)
	e := w.Spawn(units.Zero())
	schema, _ := w.Schema("unit")
	at := func(path string) soa.Field { return fieldOf(t, schema, path) }

	kinds := []soa.Kind{soa.String, soa.Bool, soa.Int, soa.Uint, soa.Enum, soa.Array, soa.Float, soa.EntityRef, soa.AssetRef, soa.Opaque}
	for i, f := range schema.Root().Fields() {
		wantEqual(t, f.Name(), f.Kind(), kinds[i])
		wantEqual(t, f.Name()+"'s tags", [3]bool{f.ReadOnly(), f.Hidden(), !f.Saved()}, [3]bool{i == 0, i == 3, i == 9})
	}
	wantEqual(t, "schema", schema.Is(soa.Hidden) && !schema.Is(soa.Presentation) && at("Route[1]").Kind() == soa.Vector, true)

	at("Ready").SetBool(e, true)
	at("Target").SetEntity(e, e)
	at("Mesh").SetUUID(e, [16]byte{9})
	for _, err := range []error{
		at("Name").SetText(e, "scout"), at("Level").SetInt(e, -3), at("Seed").SetUint(e, math.MaxUint64),
		at("Mood").SetText(e, "angry"), at("Route[1].Y").SetFloat(e, float64(float32(0.1))),
	} {
		wantEqual(t, "error", err, nil)
	}
	for want, err := range map[string]error{
		`unit.Level cannot hold 200: it has type int8`:          at("Level").SetInt(e, 200),
		`unit.Mood cannot be "sad"; choose one of calm, angry`:  at("Mood").SetText(e, "sad"),
		`unit.Route[1].Y cannot be 2; keep it from -0.1 to 0.1`: at("Route[1].Y").SetFloat(e, 2),
	} {
		wantEqual(t, "error", fmt.Sprint(err), want)
	}
	want := unit{"scout", true, -3, math.MaxUint64, 1, [2]vec.Vec2{1: {Y: 0.1}}, 0, e, meshRef{id: [16]byte{9}}, nil}
	wantEqual(t, "value", fmt.Sprint(valueOf(t, units, e)), fmt.Sprint(want))
	wantEqual(t, "getters",
		fmt.Sprintln(at("Name").Text(e), at("Ready").Bool(e), at("Level").Int(e), at("Seed").Uint(e), at("Mood").Text(e), at("Target").Entity(e), at("Mesh").UUID(e)[0]),
		"scout true -3 18446744073709551615 angry entity 1 9\n")
	wantPanic(t, "unit.Name of type string", func() { at("Name").Float(e) })
}

func TestKeysAreInSnakeCaseUnlessTheyClash(t *testing.T) {
	var value struct {
		HTTPPort, MaxHP, UVs, Vec3X int
		TopSpeed, TOPSpeed          int
	}
	var keys []string
	for _, f := range soa.Detached("value", &value).Fields() {
		keys = append(keys, f.Key())
	}
	wantEqual(t, "keys", fmt.Sprint(keys), "[http_port max_hp uvs vec3_x TopSpeed TOPSpeed]")
}

func TestSchemaReachesEveryStorage(t *testing.T) {
	f := newFixture()
	e := f.line(3, f.stun.With(labelOf(5)))[2]
	wantEqual(t, "error", fieldOf(t, f.position.Schema, "Z").SetFloat(e, 4), nil)
	wantEqual(t, "split", valueOf(t, f.position, e), vec.Vec3{X: 2, Z: 4})
	wantEqual(t, "sparse", fieldOf(t, f.stun.Schema, "Text").Text(e), "label 5")
	wantEqual(t, "singleton", f.score.Schema().Root().Int(soa.Entity{}), 7)
}

func TestHashSeesStateAndNothingElse(t *testing.T) {
	hash := func(change func(u *unit, v *vec.Vec3, glow *float32)) uint64 {
		u, v, glow := unit{Weight: math.NaN()}, vec.Vec3{X: float32(math.NaN())}, float32(0)
		change(&u, &v, &glow)
		w := soa.NewWorld()
		w.SpawnBatch(100, soa.Whole[unit](w, "unit").With(u), soa.Split[vec.Vec3, vec.Vec3s](w, "v").With(v),
			soa.Whole[float32](w, "glow", soa.Presentation).With(glow))
		return w.Hash()
	}
	base := hash(func(*unit, *vec.Vec3, *float32) {})
	wantEqual(t, "hash with other padding, NaNs, caches and presentation", hash(func(u *unit, v *vec.Vec3, glow *float32) {
		*(*byte)(unsafe.Add(unsafe.Pointer(&u.Level), 1)) = 0xff
		u.Weight, v.X = math.Float64frombits(0xfff0000000000001), math.Float32frombits(0xffc00123)
		u.Cache, u.Mesh.cache, *glow = []int{1}, new(int), 5
	}), base)
	for i, change := range []func(*unit, *vec.Vec3, *float32){
		func(u *unit, _ *vec.Vec3, _ *float32) { u.Name = "a" },
		func(u *unit, _ *vec.Vec3, _ *float32) { u.Route[1].Y = 1 },
		func(u *unit, _ *vec.Vec3, _ *float32) { u.Mesh.id[15] = 1 },
		func(_ *unit, v *vec.Vec3, _ *float32) { v.Z = float32(math.Copysign(0, -1)) },
	} {
		if hash(change) == base {
			t.Errorf("change %d left the hash as it was", i)
		}
	}
}
