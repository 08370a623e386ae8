package gltf_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
)

// edited returns the puppet with one change to its text.
func edited(old, changed string) string { return strings.Replace(gltftest.Puppet(), old, changed, 1) }

// spoilt returns the puppet with one number of an accessor changed.
func spoilt(accessor, i int, x float64) string {
	accessors := gltftest.PuppetAccessors()
	accessors[accessor].Numbers[i] = float32(x)
	return gltftest.PuppetWith(accessors)
}

func TestFaultySkinOrClipCostsOnlyItselfWithAWarning(t *testing.T) {
	const primitive, channel = "meshes[0].primitives[0]: ", "animations[0].channels[0]: "
	const rotation = `{"sampler": 0, "target": {"node": 3, "path": "rotation"}}`
	for want, text := range map[string]string{
		primitive + "it has only one of JOINTS_0 and WEIGHTS_0":    edited(`, "WEIGHTS_0": 2`, ""),
		primitive + "WEIGHTS_0 has 3 elements, and POSITION has 6": edited(`"WEIGHTS_0": 2`, `"WEIGHTS_0": 5`),
		primitive + "vertex 1 has the weight -1":                   spoilt(2, 4, -1),
		primitive + "vertex 1 has the weight NaN":                  spoilt(2, 4, math.NaN()),
		primitive + "vertex 0 has the joint 0.5":                   spoilt(1, 0, 0.5),

		"nodes[1]: its mesh follows joint 9, and skins[0] has 2 joints": spoilt(1, 0, 9),
		"nodes[1]: the index 1 is out of range":                         edited(`"skin": 0`, `"skin": 1`),
		"skins[0]: it has no joints":                                    edited(`"joints": [2, 3]`, `"joints": []`),
		"skins[0]: the index 9 is out of range":                         edited(`"joints": [2, 3]`, `"joints": [2, 9]`),
		"skins[0]: it has 2 inverseBindMatrices for 3 joints":           edited(`[2, 3], "inv`, `[2, 3, 4], "inv`),
		"skins[0]: element 1 of inverseBindMatrices has +Inf":           spoilt(3, 20, math.Inf(1)),

		channel + "key 1 is at 0.05 s":                            spoilt(4, 1, 0.05),
		channel + "element 2 of its input has NaN":                spoilt(4, 2, math.NaN()),
		channel + "element 1 of its output has NaN":               spoilt(5, 4, math.NaN()),
		channel + `its output cannot be of the type "VEC3"`:       edited(`"output": 5`, `"output": 6`),
		channel + "its output has 6 elements":                     edited(`"output": 5`, `"output": 1`),
		channel + "the index 1 is out of range, as the animation": edited(`"sampler": 0`, `"sampler": 1`),
		channel + "the index 8 is out of range":                   edited(`"node": 3`, `"node": 8`),
		channel + `there is no path "spin"`:                       edited(`"rotation"`, `"spin"`),

		`animations[1].channels[0]: there is no interpolation "JUMP"`: edited(`"STEP"`, `"JUMP"`),
		"channels[1]: an earlier channel moves the rotation":          edited(rotation, rotation+","+rotation),

		"nodes[1]: it has a skin and a primitive with no": edited(`, "JOINTS_0": 1, "WEIGHTS_0": 2`, ""),
		"nodes[1]: skin cannot be -1":                     edited(`"skin": 0`, `"skin": -1`),
		"skins[0]: joints cannot be string":               edited(`"joints": [2, 3]`, `"joints": "all"`),
		"nodes[1]: skins[0] has joints outside the scene": edited(`"children": [1, 2]`, `"children": [1]`),
		"animations[0]: Name cannot be number":            edited(`"name": "bend"`, `"name": 7`),
		channel + "its output has {1e+30":                 spoilt(5, 0, 1e30),
	} {
		model := open(t, text, want)
		skinned := model.Nodes[1].Skin != nil && model.Influences[0] != nil
		if strings.Contains(want, "channels[") || strings.HasPrefix(want, "animations[") {
			simtest.Equal(t, want, skinned && len(model.Clips) < 3, true)
		} else {
			simtest.Equal(t, want, !skinned && len(model.Clips) == 3, true)
		}
		_, merged := model.Merge(new(simtest.Files))
		simtest.Equal(t, "whether it is drawn as one entity", merged, true)
	}
}

func TestClipThatClaimsTooMuchLeavesTheOthers(t *testing.T) {
	text := edited(`"input": 4`, `"input": 8`)
	text = strings.Replace(text, `}],"bufferViews"`, `}, {"count": 4e9, "type": "SCALAR"}],"bufferViews"`, 1)
	simtest.Equal(t, "clips", open(t, text, "is absurd").Summary().Clips, []string{"hop", "animation 2"})
}

func TestClipWithKeysBeforeZeroIsDelayed(t *testing.T) {
	model := open(t, spoilt(4, 0, -1), "animations[0]: its first key is at -1 s")
	simtest.Equal(t, "times", model.Clips[0].Tracks[0].Times, []float32{0, float32(0.43) + 1, 2})
}

func TestWeightsThatDoNotPlayStillCountTowardsAClipsLength(t *testing.T) {
	model := open(t, edited(`"rotation"`, `"weights"`), "channels[0]: it moves the weights of morph targets")
	simtest.Equal(t, "tracks", model.Clips[0].Tracks, []gfx.Track{{Joint: 3, Times: []float32{0.1, 0.43, 1}}})
}

func TestStrongestFourInfluencesAreKept(t *testing.T) {
	accessors := append(gltftest.PuppetAccessors(),
		gltftest.Accessor{Type: "VEC4", Numbers: slices.Repeat([]float32{0.01, 0.5, 0.4, 0.3}, 6)})
	text := strings.Replace(gltftest.PuppetWith(accessors), `"WEIGHTS_0": 2`,
		`"WEIGHTS_0": 2, "JOINTS_1": 1, "WEIGHTS_1": 8`, 1)
	model := open(t, text, "keep the four strongest")
	weights := model.Influences[0][2].Weights
	simtest.Equal(t, "weights", slices.Sorted(slices.Values(weights[:])), []float32{0.3, 0.4, 0.5, 0.75})
}

func TestClipsGetNamesOfTheirOwn(t *testing.T) {
	model := open(t, edited(`"name": "hop"`, `"name": "bend"`), `animations[1]: the name "bend" is taken`)
	names := []string{model.Clips[0].Name, model.Clips[1].Name, model.Clips[2].Name}
	simtest.Equal(t, "names", names, []string{"bend", "bend 1", "animation 2"})
}

func TestFileCanSayWhichWayItFaces(t *testing.T) {
	for extras, want := range map[string]gfx.Facing{
		`{}`: gfx.FacesPlusZ, `[1]`: gfx.FacesPlusZ, `{"facing": "up"}`: gfx.FacesPlusZ,
		`{"facing": "-z"}`: gfx.FacesMinusZ, `{"facing": "+x"}`: gfx.FacesPlusX,
	} {
		model, err := read(with(`"2.0"`, `"2.0", "extras": `+extras))
		simtest.Must(t, err)
		simtest.Equal(t, extras, model.Meshes[0].Facing, want)
	}
}

func TestVertexWithNoWeightIsNamed(t *testing.T) {
	open(t, spoilt(2, 4, 0), "vertex 1 has no weight on any joint")
}
