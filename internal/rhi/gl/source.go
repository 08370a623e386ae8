// Package gl is the back end that draws with OpenGL 4.1 core. All but the text of its
// shaders needs cgo and the build tag gl.
package gl

import (
	"embed"
	"regexp"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
)

//go:embed shaders
var shaders embed.FS

var stages = [...][2]string{
	rhi.Surface: {"surface.vert", "surface.frag"}, rhi.Sky: {"screen.vert", "sky.frag"}, rhi.Blur: {"screen.vert", "blur.frag"},
	rhi.Composite: {"screen.vert", "composite.frag"}, rhi.Flat: {"flat.vert", "flat.frag"},
}

// Our lines are numbered from here, so that any driver's messages tell them from a user's.
const ownLines = 1_000_000

// Source returns the GLSL of a pipeline. A user's code comes before our uniforms, and so
// cannot see them.
func Source(state rhi.State) (vertex, fragment string) {
	file := func(name string) string {
		text, _ := shaders.ReadFile("shaders/" + name) // it is part of the program
		return string(text)
	}
	head, restart := "#version 410 core\n", "\n#line "+strconv.Itoa(ownLines)+"\n"
	for i, on := range []bool{state.Points, state.Blend == gfx.Masked, state.Blend == gfx.Additive, state.Shader != nil} {
		if on {
			head += "#define " + []string{"POINTS", "MASKED", "ADDITIVE", "CUSTOM"}[i] + "\n"
		}
	}
	user := ""
	if state.Shader != nil {
		user = "#line 1\n" + strings.TrimPrefix(state.Shader.Source, "\ufeff")
	}
	shared := restart + file("uniforms.glsl")
	return head + shared + file(stages[state.Program][0]), head + file("interface.glsl") + user + shared + file(stages[state.Program][1])
}

// Mesa writes "0:3(5): ", NVIDIA "0(3) : ", and AMD, Intel and Apple "ERROR: 0:3: ".
var driverPlace = regexp.MustCompile(`(?m)^(?:(?:ERROR|WARNING): )?\d+[:(](\d+)\)?(?:\(\d+\))? ?: *`)

// Explain rewrites a compiler's log so that each message starts with a file and a line.
func Explain(file, log string) string {
	return driverPlace.ReplaceAllStringFunc(strings.Trim(log, "\x00\n "), func(place string) string {
		number := driverPlace.FindStringSubmatch(place)[1]
		if line, _ := strconv.Atoi(number); line >= ownLines {
			return file + `: it must define "void surface(Fragment f, inout Surface s)" and close all that it opens: `
		}
		return file + ":" + number + ": "
	})
}
