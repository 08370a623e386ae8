package unity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

const degree = math.Pi / 180

// component reads a child of Components into its object.
func (r *reader) component(e *element, o *Object) {
	switch kind := strings.ToLower(e.name); kind {
	case "camera":
		o.Camera = &gfx.Camera{
			FOV:  e.number("FOV", 60) * degree,
			Near: e.number("nearClipPlane", 0.3),
			Far:  e.number("farClipPlane", 1000),
		}
		if err := o.Camera.Check(); err != nil {
			r.fail("the camera cannot see: %w", err)
		}
		e.finish("aspectRatio")
	case "light":
		o.Light = e.light()
	case "colormaterial", "texturematerial", "translucentmaterial":
		o.Material = cmp.Or(e.text("materialName"), fmt.Sprint("material of object ", len(r.Objects)))
		r.Materials[o.Material] = e.material(kind == "translucentmaterial")
	case "audiosource":
		o.Source = &Source{
			Sound:       e.text("musicName"),
			Volume:      vec.Clamp(e.number("volume", 100)/100, 0, 100),
			Pitch:       vec.Clamp(e.number("pitch", 1), 0, 100),
			MinDistance: e.number("minDistance", 1),
			Attenuation: e.number("attenuation", 1),
			Loop:        e.flag("loop", false),
			Playing:     e.flag("playOnInit", false),
			Spatial:     e.flag("is3DSource", false),
		}
		e.finish("isStatic")
	case "audiolistener":
		o.Listener = &Listener{Volume: vec.Clamp(e.number("globalVolume", 100)/100, 0, 100)}
		e.finish("isStatic")
	case "gameobject":
		r.fail("a GameObject is inside Components; move it out")
	default:
		r.skip(e, "component")
		return
	}
	r.children(func(child *element) { r.skip(child, "element") })
}

func (e *element) light() *gfx.Light {
	name := cmp.Or(e.text("type"), "point")
	kind := slices.Index(gfx.LightKind(0).EnumNames(), strings.ToLower(name))
	if kind < 0 {
		e.fail("type of Light is %.40q; write DIRECTIONAL, POINT or SPOT", name)
	}
	light := &gfx.Light{
		Kind:    gfx.LightKind(kind),
		Color:   e.color("color", 1).Scale(e.number("intensity", 1)),
		Falloff: e.vec3("attenuationConstants", vec.Vec3{}),
		Inner:   vec.Clamp(e.number("cutoffAngle", 20), 0, 180) * degree,
		Outer:   vec.Clamp(e.number("outercutoffAngle", 30), 0, 180) * degree,
	}
	e.finish()
	return light
}

func (e *element) material(translucent bool) (m Material) {
	m.Color = e.color("mainColor", 1)
	m.Specular = e.color("specularColor", 0)
	m.Shininess = vec.Clamp(e.number("shininess", 32), 1, 4096)
	m.Textures = [3]string{e.text("diffuseTextureName"), e.text("specularTextureName"), e.text("emissionTextureName")}
	glow := e.number("emissionScale", 1)
	if m.Textures[2] != "" {
		m.Emission = gfx.White.Scale(glow)
	}
	if translucent {
		through := e.color("translucencyColor", 1)
		m.Translucency = vec.Clamp(e.number("translucentScale", 1)*max(through.R, through.G, through.B), 0, 1)
	}
	e.finish("ambientIntensity", "translucentPower", "translucentDistortion")
	return m
}
