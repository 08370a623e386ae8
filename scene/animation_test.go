package scene_test

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
	"github.com/skein/skein/render"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// loadMeshes returns those of the one-entity form of a model.
func (r *rig) loadMeshes(name string) (meshes []*gfx.Mesh) {
	r.t.Helper()
	ref, _, err := gfx.Models.Load(r.Store, name)
	simtest.Must(r.t, err)
	for _, part := range gfx.Models.Get(r.Store, ref).Parts {
		meshes = append(meshes, gfx.Meshes.Get(r.Store, part.Mesh))
	}
	return meshes
}

// posedCorners skins meshes by their baked matrices, and checks that they stay within their bounds.
func posedCorners(t *testing.T, meshes []*gfx.Mesh, pose gfx.Pose) (corners []vec.Vec3) {
	for _, mesh := range meshes {
		center, radius := mesh.Bounds()
		for _, i := range mesh.Indices {
			var p vec.Vec3
			in := mesh.Influences[i]
			for j, joint := range in.Joints {
				p = p.Add(mesh.Skeleton.Matrix(pose, int(joint)).Point(mesh.Vertices[i].Position).Scale(in.Weights[j]))
			}
			if p.Sub(center).Length() > 1.0001*radius {
				t.Fatalf("in %+v, %v is outside the sphere of radius %v about %v", pose, p, radius, center)
			}
			corners = append(corners, p)
		}
	}
	return corners
}

// furthest returns how far corners are from those wanted, as a share of the size of the model.
func furthest(t *testing.T, got []vec.Vec3, want []mgl64.Vec3) float64 {
	t.Helper()
	simtest.Equal(t, "corners", len(got), len(want))
	var apart, size float64
	for i, p := range got {
		apart = max(apart, want[i].Sub(mgl64.Vec3{float64(p.X), float64(p.Y), float64(p.Z)}).Len())
		size = max(size, want[i].Sub(want[0]).Len())
	}
	return apart / size
}

func TestBakedPosesMatchPlainSkinning(t *testing.T) {
	for name, clips := range map[string]int{"puppet": 3, "Fox": 3, "BoxAnimated": 1, "InterpolationTest": 9} {
		t.Run(name, func(t *testing.T) {
			file := gltftest.Puppet()
			if name != "puppet" {
				file = gltftest.Sample(t, name)
			}
			r, oracle := newRig(t, simtest.NewFolder(t, "a.glb", file)), gltftest.NewOracle(t, file)
			meshes := r.loadMeshes("a.glb")
			r.Logged()
			skeleton := meshes[0].Skeleton
			simtest.Equal(t, "clips", len(skeleton.Clips()), clips)

			worst := furthest(t, posedCorners(t, meshes, gfx.Pose{}), oracle.Corners(-1, 0))
			random := vec.NewRand(1, 0, 0, 0)
			for i, clip := range skeleton.Clips() {
				duration := oracle.Duration(i)
				simtest.Equal(t, "duration", float64(skeleton.Duration(clip)), duration)
				for round := range simtest.Size(60, 6) {
					time := float64(random.Float32()) * duration
					pose := gfx.Pose{Clip: clip, Time: time + float64(round-3)*duration}
					if round%3 == 0 {
						time = 1.5*time - duration/4 // beyond both ends too
						pose = gfx.Pose{Clip: clip, Time: time, Once: true}
					}
					worst = max(worst, furthest(t, posedCorners(t, meshes, pose), oracle.Corners(i, time)))
				}
			}
			t.Logf("the worst vertex is off by %.4f%% of the model's size", 100*worst)
			if near := worst < 0.003; !near {
				t.Fail()
			}
		})
	}
}

func TestCrossFadeIsABlendOfBothPoses(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.gltf", gltftest.Puppet()))
	oracle := gltftest.NewOracle(t, gltftest.Puppet())
	want := oracle.Corners(0, 0.3)
	for i, p := range oracle.Corners(1, 0.6) {
		want[i] = want[i].Mul(0.75).Add(p.Mul(0.25))
	}
	pose := gfx.Pose{
		Clip: gfx.Clips.Named("bend"), Time: 0.3,
		From: gfx.Clips.Named("hop"), FromTime: 0.6, FromWeight: 0.25,
	}
	if apart := furthest(t, posedCorners(t, r.loadMeshes("a.gltf"), pose), want); apart > 1e-3 {
		t.Errorf("a vertex is off by %v of the model's size", apart)
	}
}

func TestPlacedModelKeepsItsEntitiesAndRestsOnItsJoints(t *testing.T) {
	for name, entities := range map[string]int{"puppet": 5, "Fox": 26} {
		t.Run(name, func(t *testing.T) {
			file := gltftest.Puppet()
			if name != "puppet" {
				file = gltftest.Sample(t, name)
			}
			r := newRig(t, simtest.NewFolder(t, "a.glb", file))
			ref, _, err := scene.Scenes.Load(r.Store, "a.glb")
			simtest.Must(t, err)
			placed, err := r.Instantiate(ref, soa.Entity{})
			simtest.Must(t, err)
			simtest.Must(t, r.schedule.Start(nil))
			simtest.Equal(t, "entities", r.world.Len(), entities)

			var corners []vec.Vec3
			for _, e := range placed {
				look, _ := r.Renderable.Get(e)
				mesh := gfx.Meshes.Get(r.Store, look.Mesh)
				for _, i := range mesh.Indices {
					corners = append(corners, simtest.Get(t, r.Matrix, e).Point(mesh.Vertices[i].Position))
				}
			}
			if apart := furthest(t, corners, gltftest.NewOracle(t, file).Corners(-1, 0)); apart > 1e-4 {
				t.Errorf("a vertex is off by %v of the model's size", apart)
			}

			first, _, err := gfx.Meshes.Load(r.Store, "a.glb#0")
			simtest.Must(t, err)
			part := gfx.Meshes.Get(r.Store, first)
			simtest.Equal(t, "whether part 0 is plain", part.Skeleton == nil, true)
			simtest.Equal(t, "its facing", part.Facing, gfx.FacesPlusZ)
		})
	}
}

const crowd = `{"format": "skein scene", "version": 1, "modules": {"animation": {}}, "entities": [
	{"components": {
		"position": [0, 0, 0], "velocity": [0, 0, 1], "visibility.model": "a.gltf",
		"animation.clip": {"clip": %q, "speed": 2, "stagger": true},
		"copies": {"count": 3000, "box": [50, 50, 50]}
	}}
]}`

// drawCrowd runs the scene for three steps, and draws it.
func drawCrowd(r *rig, clip string) (*gfx.DrawList, render.Stats) {
	r.Offer(animation.Module)
	r.load(fmt.Sprintf(crowd, clip))
	simtest.Must(r.t, r.Expand(1))
	for range 3 {
		simtest.Must(r.t, r.schedule.Step(nil))
	}
	list := new(gfx.DrawList)
	r.SetTarget(visibility.Target{List: list})
	renderer := render.New(render.Config{Assets: r.Store})
	for range 2 {
		list.Reset(image.Pt(32, 32), 1)
		simtest.Must(r.t, r.schedule.Frame(nil, 0, 1))
		simtest.Must(r.t, renderer.Draw(nil, list))
	}
	defer func() { simtest.Must(r.t, renderer.Close()) }()
	return list, renderer.Stats()
}

func TestCrowdInASceneIsOneDrawForEachMaterial(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.gltf", gltftest.Puppet()))
	list, stats := drawCrowd(r, "bend")
	r.Logged()
	simtest.Equal(t, "entities", r.world.Len(), 3000)
	simtest.Equal(t, "draws and objects", []int{stats.Draws, stats.Objects}, []int{2, 2 * len(r.Visible())})
	simtest.Equal(t, "the clip", list.Runs[0].Poses[0].Clip, gfx.Clips.Named("bend"))
	if saved := r.saved(); !strings.Contains(saved, `"clip": "bend", "speed": 2, "stagger": true}`) {
		t.Errorf("the clip is not saved by its name:\n%s", saved)
	}
}

func TestStateDoesNotDependOnTheModel(t *testing.T) {
	longer := gltftest.PuppetAccessors()
	longer[4].Numbers[2] = 5
	var hashes []uint64
	for _, file := range []string{gltftest.Puppet(), gltftest.PuppetWith(longer), `{"asset": {"version": "2.0"}}`} {
		r := newRig(t, simtest.NewFolder(t, "a.gltf", file))
		drawCrowd(r, "bend")
		hashes = append(hashes, r.schedule.Hash())
	}
	simtest.Equal(t, "hashes", hashes[1:], hashes[:2])
}

func TestUnknownClipGetsOneWarningWithTheChoices(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.gltf", gltftest.Puppet()))
	drawCrowd(r, "rig/walk.001")
	r.Logged(`has no clip "rig/walk.001", so it stays at rest; it has "bend", "hop", "animation 2"`)
}

func TestClipsPastTheLimitsAreLeftOutWithAWarning(t *testing.T) {
	endless := gltftest.PuppetAccessors()
	endless[4].Numbers[2] = 1e30
	r := newRig(t, simtest.NewFolder(t, "a.gltf", gltftest.PuppetWith(endless)))
	var corners []vec.Vec3
	for _, mesh := range r.loadMeshes("a.gltf") {
		for _, i := range mesh.Indices {
			corners = append(corners, mesh.Vertices[i].Position)
		}
	}
	r.Logged(`a.gltf: its animations are left out: the clips up to "bend" take over 65536 frames`)
	if apart := furthest(t, corners, gltftest.NewOracle(t, gltftest.Puppet()).Corners(-1, 0)); apart > 1e-5 {
		t.Errorf("a vertex is off by %v of the model's size", apart)
	}
}

func TestMirroredNodeKeepsItsFrontsWhenMerged(t *testing.T) {
	file := strings.Replace(gltftest.Puppet(), "[0.5, 0.25, 1]", "[-0.5, 0.25, 1]", 1)
	flag := newRig(t, simtest.NewFolder(t, "a.gltf", file)).loadMeshes("a.gltf")[1]
	a, b, c := flag.Vertices[flag.Indices[0]], flag.Vertices[flag.Indices[1]], flag.Vertices[flag.Indices[2]]
	front := b.Position.Sub(a.Position).Cross(c.Position.Sub(a.Position))
	simtest.Equal(t, "whether the winding and the normal face +Z", front.Z > 0 && a.Normal.Z > 0, true)
}

func TestVersion1ModelFileOpens(t *testing.T) {
	folder := simtest.NewFolder(t)
	simtest.Must(t, os.CopyFS(folder.Dir, os.DirFS("testdata/v1")))
	r := newRig(t, folder)
	ref, _, err := gfx.Models.Load(r.Store, "gate.model")
	simtest.Must(t, err)
	model := gfx.Models.Get(r.Store, ref)
	simtest.Equal(t, "facing", model.Facing, gfx.FacesPlusX)
	simtest.Equal(t, "idle", model.Idle, gfx.Clips.Named("Armature.001|swing"))
	simtest.Equal(t, "levels", model.Levels, []gfx.DetailLevel{
		{Below: 40, Parts: []gfx.Part{{Mesh: gfx.Cube}}},
		{Below: 4, Parts: []gfx.Part{{Mesh: gfx.Speck}}},
		{Below: 0.5},
	})
	part := model.Parts[0]
	if gfx.Models.Find(r.Store, part.Model) == nil || part.Material == (asset.Ref[gfx.Material]{}) {
		t.Errorf("the part %+v lacks its model or its material", part)
	}
	r.Logged()
}

// The file is named a.model, and may refer to itself and to the stored files beside it.
func FuzzModel(f *testing.F) {
	folder := simtest.NewFolder(f)
	simtest.Must(f, os.CopyFS(folder.Dir, os.DirFS("testdata/v1")))
	f.Add(folder.Text("gate.model"))
	f.Add(`{"version": 1, "parts": [{"model": "a.model"}, {"model": "gate.model"}, {"mesh": "gate.obj#0"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r := newRig(t, simtest.Reopen(t, folder.Dir))
		r.Put("a.model", text)
		ref, _, err := gfx.Models.Load(r.Store, "a.model")
		if err != nil {
			return
		}
		levels := gfx.Models.Get(r.Store, ref).Levels
		for i := 1; i < len(levels); i++ {
			if !(levels[i].Below < levels[i-1].Below) {
				t.Errorf("the levels %v were accepted, and are not in descending order", levels)
			}
		}
	})
}

func TestFaultyModelFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                            `it lacks "version": 1`,
		`{"version": 2}`:                "newer",
		`{"version": 1, "level": []}`:   `"level"`,
		`{"version": 1, "facing": "y"}`: "a.model:1: facing",

		`{"version": 1, "levels": [{"below": 4}, {"below": 9}]}`:       "level 1 is for below 9 pixels",
		`{"version": 1, "levels": [{"below": "far"}]}`:                 "a.model:1: levels[0].below",
		`{"version": 1, "parts": [{"mesh": "cube", "model": "bird"}]}`: "part 0 has both a mesh and a model",
	} {
		_, _, err := gfx.Models.Load(newRig(t, simtest.NewFolder(t, "a.model", text)).Store, "a.model")
		simtest.Fails(t, err, want)
	}
}
