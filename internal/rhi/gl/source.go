// Package gl is the back end that draws with OpenGL 4.1 core. All but the text of its
// shaders needs cgo and the build tag gl.
package gl

import (
	"embed"
	"regexp"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/text"
	"github.com/skein/skein/internal/rhi"
)

//go:embed shaders
var shaders embed.FS

// stages is the files in shaders/ that each program is made of.
var stages = [...]struct{ vertex, fragment string }{
	rhi.Surface:   {vertex: "surface.vert", fragment: "surface.frag"},
	rhi.Sky:       {vertex: "screen.vert", fragment: "sky.frag"},
	rhi.Blur:      {vertex: "screen.vert", fragment: "blur.frag"},
	rhi.Composite: {vertex: "screen.vert", fragment: "composite.frag"},
	rhi.Flat:      {vertex: "flat.vert", fragment: "flat.frag"},
}

// Our lines are numbered from here, so that any driver's messages tell them from a user's.
const ownLines = 1_000_000

// Source returns the GLSL of a pipeline. A user's code comes before our uniforms, and so
// cannot see them.
func Source(state rhi.State) (vertex, fragment string) {
	head := "#version 410 core\n"
	if state.Points {
		head += "#define POINTS\n"
	}
	if state.Skinned {
		head += "#define SKINNED\n"
	}
	if state.Blend == gfx.Masked {
		head += "#define MASKED\n"
	}
	if state.Blend == gfx.Additive {
		head += "#define ADDITIVE\n"
	}
	var extensions, user string
	if state.Shader != nil {
		head += "#define CUSTOM\n"
		// A program may have embedded a file as it was saved, and no driver accepts a byte order mark.
		extensions, user = hoistExtensions(text.DecodeMarked(state.Shader.Source))
		user = "#line 1\n" + user
	}
	uniforms := "\n#line " + strconv.Itoa(ownLines) + "\n" + shaderFile("uniforms.glsl")
	files := stages[state.Program]
	vertex = head + uniforms + shaderFile("skin.glsl") + shaderFile(files.vertex)
	fragment = head + extensions + shaderFile("interface.glsl") + user + uniforms + shaderFile(files.fragment)
	return vertex, fragment
}

func shaderFile(name string) string {
	source, _ := shaders.ReadFile("shaders/" + name) // It is part of the program.
	return string(source)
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
