package vec_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"

	"github.com/skein/skein/vec"
)

// CI runs this under GOAMD64=v3 and arm64 too, where any fused product would show.
func TestResultsHaveTheSameBitsOnEveryTarget(t *testing.T) {
	digest := fnv.New64a()
	add := func(values ...float32) {
		for _, x := range values {
			if math.IsNaN(float64(x)) {
				x = 0
			}
			digest.Write(binary.LittleEndian.AppendUint32(nil, math.Float32bits(x)))
		}
	}
	addVectors := func(vectors ...vec.Vec3) {
		for _, v := range vectors {
			add(v.X, v.Y, v.Z)
		}
	}
	sweep(func(x float32) {
		for _, f := range unary {
			add(f.ours(x))
		}
		add(vec.Atan2(x, 1.5), vec.Wrap(x, 7.3))
	})
	r := vec.NewRand(1, 2, 3, 4)
	for range 2000 {
		p, q, v, w, flat := anyRotation(&r), vec.LookAlong(r.UnitVec3(), r.UnitVec3()), anyScale(&r), r.UnitVec3(), r.UnitVec2()
		a := vec.Compose(v, p.Slerp(q, r.Float32()), v).Mul(vec.Compose(w, p.Mul(q).Nlerp(p, 0.3), v))
		inverse, _ := a.Inverse()
		_, rotation, scale, _ := a.Decompose()
		addVectors(inverse.Point(w), rotation.Rotate(scale), v.Cross(w).Lerp(v, 0.1).ClampLength(2))
		add(r.Normal(), float32(r.IntN(1000)), flat.Lerp(r.UnitVec2(), 0.3).Normalize().Cross(flat))
	}
	if got := digest.Sum64(); got != 0x4c54d82a207ec672 {
		t.Errorf("digest = %#x", got)
	}
}
