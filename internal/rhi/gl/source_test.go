package gl_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/gl"
)

func TestShadersAreValidGLSL410(t *testing.T) {
	validator := os.Getenv("SKEIN_GLSLANG")
	if validator == "" {
		t.Skip("SKEIN_GLSLANG does not name glslangValidator")
	}
	own, err := os.ReadFile("../../tool/scenario/stripes.glsl")
	simtest.Must(t, err)
	validate := func(state rhi.State) (string, error) {
		vertex, fragment := gl.Source(state)
		name := filepath.Join(t.TempDir(), "shader")
		simtest.Must(t, os.WriteFile(name+".vert", []byte(vertex), 0o600))
		simtest.Must(t, os.WriteFile(name+".frag", []byte(fragment), 0o600))
		out, err := exec.CommandContext(t.Context(), validator, "-l", name+".vert", name+".frag").CombinedOutput()
		return string(out), err
	}
	for _, state := range []rhi.State{
		{}, {Points: true, Blend: gfx.Masked}, {Blend: gfx.Additive}, {Shader: &gfx.Shader{Source: string(own)}},
		{Skinned: true}, {Skinned: true, Points: true}, {Skinned: true, Shader: &gfx.Shader{Source: string(own)}},
		{Program: rhi.Sky}, {Program: rhi.Blur}, {Program: rhi.Composite}, {Program: rhi.Flat},
	} {
		if out, err := validate(state); err != nil {
			t.Errorf("%+v: %v\n%s", state, err, out)
		}
	}
	if _, err := validate(rhi.State{Shader: &gfx.Shader{Source: string(own) + "layout(binding = 1) uniform sampler2D newer;"}}); err == nil {
		t.Error("GLSL 4.20 passes too")
	}
}

func TestEveryVendorsErrorsGiveFileAndLine(t *testing.T) {
	for _, log := range []string{"0:12(7): bad", "0(12) : bad", "ERROR: 0:12: bad\n\x00"} {
		simtest.Equal(t, log, gl.Explain("a.glsl", log), "a.glsl:12: bad")
	}
}
