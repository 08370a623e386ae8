package visibility_test

import (
	"fmt"
	"log"
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A red ball, a camera and a light make a picture.
func Example_picture() {
	app := skein.New(skein.Config{})

	v := visibility.Module.Use(app.Schedule())
	red := gfx.Materials.MustAdd(app.Assets(), "red", &gfx.Material{Color: gfx.Hex(0xff0000)})
	v.Spawn(transform.At(vec.Vec3{}), v.Renderable.With(visibility.Renderable{Mesh: gfx.Sphere, Material: red}))

	// Cameras and lights face along -Z until they are rotated.
	eye := transform.At(vec.Vec3{Z: 3})
	v.Spawn(eye, v.Camera.With(gfx.Camera{FOV: math.Pi / 3, Near: 0.1, Far: 100}))
	v.Spawn(eye, v.Light.With(gfx.Light{Kind: gfx.DirectionalLight, Color: gfx.White}))

	if err := app.Start(); err != nil {
		log.Fatal(err)
	}
	picture, err := app.Screenshot(320, 180)
	if err != nil {
		log.Fatal(err)
	}
	if err := app.Stop(); err != nil {
		log.Fatal(err)
	}
	centre := picture.NRGBAAt(160, 90)
	fmt.Println("the centre is bright red:", centre.R > 240 && centre.G < 16 && centre.B < 16)
	// Output: the centre is bright red: true
}
