//go:build gl

package gl

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/internal/rhi"
)

// A program is shared by the pipelines that differ only in what OpenGL keeps apart from it.
type program struct {
	key      rhi.State
	name     uint32
	uniforms int32
	users    int
}

func (d *device) NewPipeline(state rhi.State) (rhi.Pipeline, error) {
	d.enter()
	key := rhi.State{
		Program: state.Program, Blend: state.Blend, Points: state.Points, Skinned: state.Skinned, Shader: state.Shader,
	}
	if d.programs[key] == nil {
		p, err := link(key)
		if err != nil {
			return 0, err
		}
		d.programs[key] = p
	}
	d.programs[key].users++
	return rhi.Pipeline(d.resources.Add(&resource{state: state, program: d.programs[key]})), nil
}

func (d *device) dropProgram(p *program) {
	if p.users--; p.users == 0 {
		gl.DeleteProgram(p.name)
		delete(d.programs, p.key)
	}
}

func link(key rhi.State) (*program, error) {
	p := &program{key: key, name: gl.CreateProgram()}
	vertex, fragment := Source(key)
	log := cmp.Or(attach(p.name, gl.VERTEX_SHADER, vertex), attach(p.name, gl.FRAGMENT_SHADER, fragment))
	if log == "" {
		gl.LinkProgram(p.name)
		log = failure(p.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
	}
	if log != "" {
		gl.DeleteProgram(p.name)
		if key.Shader == nil {
			reason, _, _ := strings.Cut(log, "\n")
			return nil, errors.New("the graphics driver cannot compile GLSL 4.10 (" + reason + "); update it")
		}
		return nil, errors.New(Explain(key.Shader.File, log))
	}
	gl.UseProgram(p.name)
	p.uniforms = gl.GetUniformLocation(p.name, gl.Str("skein_draw\x00"))
	for unit := range len(rhi.Draw{}.Maps) {
		gl.Uniform1i(gl.GetUniformLocation(p.name, gl.Str("skein_map"+strconv.Itoa(unit)+"\x00")), int32(unit))
	}
	gl.Uniform1i(gl.GetUniformLocation(p.name, gl.Str("skein_bones\x00")), bonesUnit)
	return p, nil // its block of uniforms is at binding 0 already
}

// attach compiles one stage, and returns why it could not.
func attach(program, stage uint32, source string) string {
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader) // it lives as long as the program
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(program, shader)
	return failure(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

func failure(name, status uint32, get func(name, what uint32, value *int32), getLog func(name uint32, room int32, length *int32, log *uint8)) string {
	var ok, length int32
	if get(name, status, &ok); ok == gl.TRUE {
		return ""
	}
	log := make([]byte, 4096)
	getLog(name, int32(len(log)), &length, &log[0])
	return cmp.Or(string(log[:length]), "the driver gives no reason")
}
