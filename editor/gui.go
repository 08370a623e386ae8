//go:build editor

package editor

/*
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

// The prebuilt ImGui asks for this function of glibc 2.38. Where there is one, that wins.
#ifdef __linux__
__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
	va_list args;
	va_start(args, format);
	int n = vsscanf(text, format, args);
	va_end(args);
	return n;
}
#endif

static void *pointer(uintptr_t address) { return (void *)address; }
*/
import "C"

import (
	"fmt"
	"image"
	"image/color"
	"time"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// gui is ImGui's back end. It draws on the canvas, and so through either of our renderers.
type gui struct {
	io       *imgui.IO
	down     [256]bool        // by the position of a key
	meaning  [256]systems.Key // what ImGui was told that each of those is, when it went down
	uploaded map[int32]bool   // textures that the store has
	laidOut  bool
	reveal   string // a panel to bring to the front

	// The list that is open, and its rows that match the search.
	options []string
	search  string
	found   []int

	// marks, if it is not nil, says where named widgets were in the last frame.
	marks map[string][2]vec.Vec2
}

// guiVertex is ImDrawVert. Viewing ImGui's buffers as these is sound until its next frame.
type guiVertex struct {
	position, uv vec.Vec2
	color        color.NRGBA
}

func (g *gui) open(w *window.Window) {
	imgui.CreateContext()
	g.io, g.uploaded = imgui.CurrentIO(), map[int32]bool{}
	g.io.SetIniFilename("")
	g.io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	g.io.SetBackendFlags(imgui.BackendFlagsRendererHasTextures | imgui.BackendFlagsRendererHasVtxOffset)
	g.io.Fonts().AddFontFromMemoryTTFV(uintptr(C.CBytes(goregular.TTF)), int32(len(goregular.TTF)), 15, new(imgui.FontConfig), nil) // ImGui frees it
	if w != nil {
		imgui.CurrentPlatformIO().SetClipboardHandler(w)
	}
	style := imgui.CurrentStyle()
	style.SetFrameRounding(3)
	colors := style.Colors()
	for which, shade := range map[imgui.Col]float32{
		imgui.ColWindowBg: 0.115, imgui.ColMenuBarBg: 0.15, imgui.ColTitleBg: 0.08, imgui.ColTitleBgActive: 0.08, imgui.ColPopupBg: 0.14, imgui.ColFrameBg: 0.2,
		imgui.ColButton: 0.25, imgui.ColTab: 0.14, imgui.ColTabDimmed: 0.12, imgui.ColTabSelected: 0.27, imgui.ColTabDimmedSelected: 0.22,
	} {
		colors[which] = imgui.Vec4{X: shade, Y: 1.08 * shade, Z: 1.25 * shade, W: 1}
	}
	style.SetColors(&colors)
}

func (*gui) close() { imgui.DestroyContext() }

func (g *gui) begin(size image.Point, scale float32, elapsed time.Duration) {
	g.io.SetDisplaySize(imgui.Vec2{X: float32(max(size.X, 64)) / scale, Y: float32(max(size.Y, 64)) / scale})
	g.io.SetDisplayFramebufferScale(imgui.Vec2{X: scale, Y: scale})
	g.io.SetDeltaTime(max(float32(elapsed.Seconds()), 1e-4))
	clear(g.marks)
	imgui.NewFrame()
}

func (g *gui) paint(canvas *paint.List, store *asset.Store, scale float32) {
	for _, list := range imgui.CurrentDrawData().CommandLists() {
		vertices, vertexBytes := list.GetVertexBuffer()
		indices, indexBytes := list.GetIndexBuffer()
		base := canvas.AddVertices()
		for _, v := range unsafe.Slice((*guiVertex)(vertices), vertexBytes/int(unsafe.Sizeof(guiVertex{}))) {
			canvas.AddVertices(paint.Vertex{Position: v.position.Scale(scale), UV: v.uv, Color: v.color})
		}
		for _, c := range list.Commands() {
			r, texture := c.ClipRect(), c.TexRef()
			clip := image.Rect(int(r.X*scale), int(r.Y*scale), int(r.Z*scale), int(r.W*scale))
			if c.ElemCount() > 0 {
				canvas.AddTriangles(g.upload(texture.TexData(), store), clip, base+c.VtxOffset(), unsafe.Slice((*uint16)(indices), indexBytes/2)[c.IdxOffset():][:c.ElemCount()])
			}
		}
	}
}

// upload keeps ImGui's glyphs in the store, under a name that the asset lists leave out.
func (g *gui) upload(t *imgui.TextureData, store *asset.Store) asset.UUID {
	name := fmt.Sprint(".glyphs ", t.UniqueID())
	if status := t.Status(); !g.uploaded[t.UniqueID()] || status == imgui.TextureStatusWantUpdates {
		size := image.Rect(0, 0, int(t.Width()), int(t.Height()))
		pixels := C.GoBytes(C.pointer(C.uintptr_t(t.Pixels())), C.int(t.SizeInBytes()))
		gfx.Textures.MustAdd(store, name, &gfx.Texture{Image: &image.NRGBA{Pix: pixels, Stride: 4 * size.Dx(), Rect: size}})
		g.uploaded[t.UniqueID()] = true
		t.SetTexID(imgui.TextureID(t.UniqueID() + 1))
		t.SetStatus(imgui.TextureStatusOK)
	}
	return gfx.Textures.Named(name).ID()
}
