package importer_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/importer"
)

// faint is pixels whose colours would not survive being multiplied by their alpha.
var faint = []color.NRGBA{{R: 200, G: 100, B: 50}, {R: 1, G: 77, B: 254, A: 3}, {R: 9, A: 255}}

// faintPNGs returns those pixels as two rows, in each kind of PNG that has colour and alpha.
func faintPNGs(t testing.TB) (files [][]byte) {
	bounds := image.Rect(0, 0, len(faint), 2)
	plain, deep, indexed := image.NewNRGBA(bounds), image.NewNRGBA64(bounds), image.NewPaletted(bounds, nil)
	wide := func(x uint8) uint16 { return 0x101 * uint16(x) }
	for x, c := range faint {
		indexed.Palette = append(indexed.Palette, c)
		for y := range 2 {
			plain.SetNRGBA(x, y, c)
			deep.SetNRGBA64(x, y, color.NRGBA64{R: wide(c.R), G: wide(c.G), B: wide(c.B), A: wide(c.A)})
			indexed.SetColorIndex(x, y, uint8(x))
		}
	}
	for _, img := range []image.Image{plain, deep, indexed} {
		var file bytes.Buffer
		simtest.Must(t, png.Encode(&file, img))
		files = append(files, file.Bytes())
	}
	return files
}

func TestTransparentPixelsKeepTheirColours(t *testing.T) {
	for _, file := range faintPNGs(t) {
		texture, err := importer.DecodeImage(file)
		simtest.Must(t, err)
		for x, want := range faint {
			simtest.Equal(t, "a pixel", texture.Image.NRGBAAt(x, 1), want)
		}
	}
}

func FuzzDecodeImage(f *testing.F) {
	var photo bytes.Buffer
	simtest.Must(f, jpeg.Encode(&photo, image.NewRGBA(image.Rect(0, 0, 9, 9)), nil))
	for _, file := range append(faintPNGs(f), photo.Bytes()) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if texture, err := importer.DecodeImage(file); err == nil {
			size := texture.Image.Rect.Size()
			simtest.Equal(t, "bytes", len(texture.Image.Pix), 4*size.X*size.Y)
		}
	})
}
