//go:build gl

package render_test

import (
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/gl"
	"github.com/skein/skein/render"
)

func newGLDevice(t *testing.T) rhi.Device {
	w, err := window.Open(window.Config{Width: 64, Height: 64, Hidden: true})
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	device, err := gl.New(w)
	simtest.Must(t, err)
	return device
}

func newGLRig(t *testing.T) *rig {
	return newRig(t, render.Config{Device: rhi.Choose(newGLDevice(t))})
}

func TestOpenGL(t *testing.T) {
	for name, check := range cases {
		t.Run(name, func(t *testing.T) { check(newGLRig(t)) })
	}
}

func TestOpenGLRefusesOtherThreads(t *testing.T) {
	r, done := newGLRig(t), make(chan struct{})
	go func() {
		defer close(done)
		simtest.Panics(t, "away from its thread", func() { r.draw() })
	}()
	<-done
}

func TestOwnShaders(t *testing.T) {
	r := newGLRig(t)
	r.wall(gfx.Material{Color: gfx.Linear(red), Unlit: true, Shader: gfx.Shaders.Named("own"), Params: [4]float32{0, 1, 0, 1}}, 1)
	try := func(body string) {
		r.log.Reset()
		gfx.Shaders.MustAdd(r.store, "own", &gfx.Shader{File: "own.glsl", Source: "#pragma skein surface 1\r\n\r\n" + body})
	}
	for body, want := range map[string]string{
		"void surface(Fragment f, inout Surface s) {\ns.colour = f.params; }":         "own.glsl:4: ",
		"void surface(Fragment f, inout Surface s) { s.color = skein_scene.zenith; }": "own.glsl:3: ",
		"": "own.glsl: it must define",
	} {
		try(body)
		r.expect(32, 32, red)
		r.draw()
		if log := r.log.String(); !strings.Contains(log, want) || strings.Count(log, "level=ERROR") != 1 {
			t.Errorf("want one error with %q, and the log has: %s", want, log)
		}
	}
	try("void surface(Fragment f, inout Surface s) { s.color = f.params; }")
	r.expect(32, 32, green)

	r.View.Position.X = 0.5
	try("void surface(Fragment f, inout Surface s) { s.color.rgb = vec3(f.position.x > 0.25); }")
	r.expect(32, 32, white) // The position is in the world, and not from the eye.
}
