package gfx_test

import (
	"fmt"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// A mesh of one's own goes into a store, and entities hold the reference.
func Example() {
	store := asset.NewStore(nil)
	var tile gfx.Mesh
	tile.AddFace(gfx.Hex(0x40a060), vec.Vec3{}, vec.Vec3{X: 6}, vec.Vec3{X: 6, Y: 8}, vec.Vec3{Y: 8})
	ref := gfx.Meshes.MustAdd(store, "tile", &tile)

	fmt.Println(gfx.Meshes.Get(store, ref).Bounds())
	// Output: {3 4 0} 5
}
