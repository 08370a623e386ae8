package obj_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/vec"
)

type point struct{ x, y int }

// maze returns the outline of a random shape of unit squares. It goes round a spanning tree of the squares.
// So where two of them touch and the tree does not join them it has a bridge, and where they enclose a gap, a hole.
// Most corners are in line with others, or are used more than once.
func maze(random *rand.Rand, steps int) []point {
	outline := []point{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	taken := map[[2]int]bool{{1, 1}: true} // by twice the centre
	for range steps {
		i := random.IntN(len(outline))
		a, b := outline[i], outline[(i+1)%len(outline)]
		out := point{x: b.y - a.y, y: a.x - b.x}
		square := [2]int{a.x + b.x + out.x, a.y + b.y + out.y}
		if !taken[square] {
			taken[square] = true
			outline = slices.Insert(outline, i+1, point{a.x + out.x, a.y + out.y}, point{b.x + out.x, b.y + out.y})
		}
	}
	return outline
}

// perforated returns the outline of a strip with a row of triangular holes, each on a bridge.
func perforated(random *rand.Rand, holes int) []point {
	width := 10 * holes
	outline := []point{{0, 0}}
	for i := range holes {
		foot := point{x: 10*i + 1 + random.IntN(8)}
		tip := point{x: 10*i + 1 + random.IntN(4), y: 1 + random.IntN(4)}
		outline = append(outline, foot, tip, point{tip.x, tip.y + 4}, point{tip.x + 4, tip.y}, tip, foot)
	}
	return append(outline, point{width, 0}, point{width, 10}, point{0, 10})
}

// bend enlarges a maze and moves its corners, so that few are in line.
func bend(random *rand.Rand, outline []point) {
	moved := map[point]point{}
	for i, p := range outline {
		if _, ok := moved[p]; !ok {
			moved[p] = point{x: 6*p.x + random.IntN(4), y: 6*p.y + random.IntN(4)}
		}
		outline[i] = moved[p]
	}
}

func areaOf(outline []point) float64 {
	twice := 0
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		twice += a.x*b.y - a.y*b.x
	}
	return math.Abs(float64(twice)) / 2
}

func TestFacesWithHolesAreCoveredExactly(t *testing.T) {
	for seed := range uint64(simtest.Size(2000, 100)) {
		random := rand.New(rand.NewPCG(seed, 0))
		outline := maze(random, 1+random.IntN(80))
		switch seed % 3 {
		case 0:
			outline = perforated(random, 1+random.IntN(8))
		case 1:
			bend(random, outline)
		}
		start := random.IntN(len(outline))
		outline = slices.Concat(outline[start:], outline[:start])
		if random.IntN(2) == 0 {
			slices.Reverse(outline)
		}

		// The plane is tilted, and in tenths, which binary cannot hold exactly.
		far := 5e6 * float64(random.IntN(2))
		var text strings.Builder
		face := "f"
		for i, p := range outline {
			x, y := float64(p.x)/10, float64(p.y)/10
			fmt.Fprintf(&text, "v %.2f %.2f %.2f\n", far+0.6*x, y, far+0.8*x)
			face += fmt.Sprint(" ", i+1)
		}
		model, _ := load(t, text.String()+face)

		// Signed areas always add up to the whole, so the unsigned ones do only if no triangle covers a hole.
		mesh := model.Meshes[0]
		var got float64
		for triangle := range slices.Chunk(mesh.Indices, 3) {
			at := func(i int) vec.Vec3 { return mesh.Vertices[triangle[i]].Position }
			got += 50 * float64(at(1).Sub(at(0)).Cross(at(2).Sub(at(0))).Length())
		}
		simtest.Equal(t, "triangles", len(mesh.Indices)/3, len(outline)-2)
		if area := areaOf(outline); math.Abs(got-area) > 0.05 {
			t.Fatalf("seed %d: the area is %v; want %v, of %v", seed, got, area, outline)
		}
	}
}
