package render_test

import (
	"image"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/vec"
)

func twoSidedMeshShowsItsBack(r *rig) {
	mesh := &gfx.Mesh{TwoSided: true}
	mesh.AddFace(gfx.White, vec.Vec3{X: 1, Y: -1}, vec.Vec3{X: -1, Y: -1}, vec.Vec3{Y: 1})
	r.add(gfx.Meshes.MustAdd(r.store, "back", mesh), gfx.Material{}, vec.Vec3{Z: -1}, 1)
	r.Lights = []gfx.PlacedLight{{Light: gfx.Light{Color: gfx.White}, Direction: vec.Vec3{Z: -1}}}
	r.expect(32, 32, white)
}

func farLooksLikeNear(r *rig) {
	// A float32 moves in steps of 0.5 there, and the sphere is 1 across.
	far := vec.Vec3{X: 5e6, Y: -6e6, Z: 7e6}
	draw := func(eye, meshOrigin vec.Vec3) *image.NRGBA {
		mesh := *gfx.Meshes.Get(r.store, gfx.Sphere)
		mesh.Origin = meshOrigin
		r.Runs = nil
		position := eye.Sub(meshOrigin).Add(vec.Vec3{Z: -1})
		r.add(gfx.Meshes.MustAdd(r.store, "ball", &mesh), gfx.Material{Specular: gfx.White}, position, 1)
		r.View.Position = eye
		lamp := gfx.Light{Kind: gfx.PointLight, Color: gfx.White}
		r.Lights = []gfx.PlacedLight{{Light: lamp, Position: eye.Add(vec.Vec3{X: 1})}}
		return r.draw()
	}
	var zero vec.Vec3
	near := draw(zero, zero)
	simtest.Equal(r, "the sphere is lit", near.NRGBAAt(36, 32).R > 100, true)
	simtest.Equal(r, "agreement of a far entity", simtest.Agreement(near, draw(far, zero), 1), 1)
	simtest.Equal(r, "agreement of a far mesh", simtest.Agreement(near, draw(far, far), 1), 1)
	simtest.Equal(r, "agreement of a far mesh brought near", simtest.Agreement(near, draw(zero, far), 1), 1)
}
