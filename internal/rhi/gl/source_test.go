package gl_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/gl"
)

// withExtension compiles only if its extension is enabled before any declaration, and the others are not.
const withExtension = `#pragma skein surface 1
/* #extension GL_none : require
#extension GL_none : require */
#define time f.time
#ifdef time
  # extension GL_ARB_shading_language_420pack : require // for lists in braces
#else
#extension GL_none : require
#endif
void surface(Fragment f, inout Surface s) {
	vec3 glow = {time, 0.0, 0.0};
	s.emission = glow;
}
`

func TestExtensionsComeBeforeAnyDeclarationAndLinesKeepTheirNumbers(t *testing.T) {
	_, fragment := gl.Source(rhi.State{Shader: &gfx.Shader{Source: withExtension}})
	head, rest, _ := strings.Cut(fragment, "struct ")
	lineOf := func(source, text string) int {
		before, _, _ := strings.Cut(source, text)
		_, numbered, _ := strings.Cut(before, "#line 1\n")
		return 1 + strings.Count(numbered, "\n")
	}
	simtest.Equal(t, "the line of the extension", lineOf(head, "420pack"), 6)
	simtest.Equal(t, "the line of the function", lineOf(rest, "void surface(Fragment f"), 10)
	simtest.Equal(t, "extensions after a declaration", strings.Count(rest, "extension GL_"), 0)
}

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
		{Shader: &gfx.Shader{Source: withExtension}},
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

func FuzzShaderSource(f *testing.F) {
	f.Add(withExtension)
	f.Add("#define A \\\r\n 1\r#extension all : \\")
	f.Fuzz(func(t *testing.T, source string) {
		_, fragment := gl.Source(rhi.State{Shader: &gfx.Shader{Source: source}})
		if !strings.HasPrefix(fragment, "#version") || !strings.Contains(fragment, "\nstruct Fragment {") {
			t.Errorf("the shader is:\n%s", fragment)
		}
	})
}
