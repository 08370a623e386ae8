//go:build gl

package gl

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/vec"
)

// These agree with skin.glsl. The largest table makes a texture of 3,072 by 1,024. A buffer texture would be simpler,
// but OpenGL 4.1 promises one only 65,536 texels.
const (
	matricesPerRow  = 1024
	texelsPerMatrix = 3

	bonesUnit = int32(len(rhi.Draw{}.Maps))

	jointsLocation  = 9
	weightsLocation = 10
	framesLocation  = 11
)

func (d *device) NewBones(table *baked.Table) (rhi.Texture, error) {
	d.enter()
	rows := (len(table.Matrices) + matricesPerRow - 1) / matricesPerRow
	padded := make([]vec.Affine, rows*matricesPerRow)
	copy(padded, table.Matrices)
	r := newTexture(image.Pt(matricesPerRow*texelsPerMatrix, rows), 1)

	// The default filter wants mipmaps, and even texelFetch reads black from a texture that is not complete.
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, int32(r.size.X), int32(rows), 0, gl.RGBA, gl.FLOAT,
		gl.Ptr(&padded[0].X.X))
	return d.addTexture(r)
}

// bindSkin sets what skin.glsl reads.
func (d *device) bindSkin(skin *rhi.Skin) {
	gl.ActiveTexture(gl.TEXTURE0 + uint32(bonesUnit))
	gl.BindTexture(gl.TEXTURE_2D, d.resources.Get(rhi.Resource(skin.Bones)).texture)

	d.bind(gl.ARRAY_BUFFER, skin.Influences)
	stride := rhi.SizeOf[gfx.Influence]()
	gl.VertexAttribIPointerWithOffset(jointsLocation, 4, gl.UNSIGNED_SHORT, int32(stride), 0)
	gl.EnableVertexAttribArray(jointsLocation)
	attributes(weightsLocation, 0, stride, int(unsafe.Offsetof(gfx.Influence{}.Weights)), 4)

	d.bind(gl.ARRAY_BUFFER, skin.Poses)
	stride = rhi.SizeOf[baked.Frames]()
	attributes(framesLocation, 1, stride, skin.FirstPose*stride, 3)
}
