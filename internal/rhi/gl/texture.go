//go:build gl

package gl

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
)

func newTexture(size image.Point, levels int) *resource {
	r := &resource{size: size}
	gl.GenTextures(1, &r.texture)
	gl.BindTexture(gl.TEXTURE_2D, r.texture)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, int32(levels-1))
	return r
}

func (d *device) addTexture(r *resource) (rhi.Texture, error) {
	if err := check(fmt.Sprintf("making a texture of %d by %d pixels", r.size.X, r.size.Y)); err != nil {
		d.free(r)
		return 0, err
	}
	return rhi.Texture(d.resources.Add(r)), nil
}

func (d *device) NewImage(levels []*image.NRGBA) (rhi.Texture, error) {
	d.enter()
	r := newTexture(levels[0].Rect.Size(), len(levels))
	for i, level := range levels {
		gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(level.Stride/4))
		gl.TexImage2D(gl.TEXTURE_2D, int32(i), gl.SRGB8_ALPHA8, int32(level.Rect.Dx()), int32(level.Rect.Dy()), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(level.Pix))
	}
	return d.addTexture(r)
}

func (d *device) NewTarget(format rhi.Format, size image.Point) (rhi.Texture, error) {
	d.enter()
	r, width, height, storage := newTexture(size, 1), int32(size.X), int32(size.Y), int32(gl.RGBA16F)
	if r.format = format; format == rhi.Screen {
		storage = gl.RGBA8
	}
	gl.TexImage2D(gl.TEXTURE_2D, 0, storage, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	gl.GenFramebuffers(1, &r.frame)
	gl.BindFramebuffer(gl.FRAMEBUFFER, r.frame)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, r.texture, 0)
	if format == rhi.World {
		gl.GenFramebuffers(1, &r.sampled)
		gl.BindFramebuffer(gl.FRAMEBUFFER, r.sampled)
		gl.GenRenderbuffers(2, &r.samples[0])
		for i, part := range [2][2]uint32{{gl.RGBA16F, gl.COLOR_ATTACHMENT0}, {gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT}} {
			gl.BindRenderbuffer(gl.RENDERBUFFER, r.samples[i])
			gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, 4, part[0], width, height)
			gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, part[1], gl.RENDERBUFFER, r.samples[i])
		}
	}
	return d.addTexture(r)
}

func (d *device) Read(t rhi.Texture, into *image.NRGBA) {
	d.enter()
	r := d.resources.Get(rhi.Resource(t))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, r.frame)
	pixels := make([]byte, 4*r.size.X*r.size.Y)
	gl.ReadPixels(0, 0, int32(r.size.X), int32(r.size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels))
	rhi.CopyScreen(into, pixels)
}

// sampler returns the object that reads a texture as s says.
func (d *device) sampler(s rhi.Sampler) uint32 {
	s.Texture = 0
	if name, ok := d.samplers[s]; ok {
		return name
	}
	var name uint32
	wraps := [...]int32{gfx.Repeat: gl.REPEAT, gfx.Clamp: gl.CLAMP_TO_EDGE, gfx.Mirror: gl.MIRRORED_REPEAT}
	gl.GenSamplers(1, &name)
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_S, wraps[s.WrapU])
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_T, wraps[s.WrapV])
	gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	if s.Nearest {
		gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	}
	d.samplers[s] = name
	return name
}
