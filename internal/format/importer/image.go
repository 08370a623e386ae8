package importer

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // the formats that glTF allows
	_ "image/png"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// FromSRGB returns the light of a colour whose channels go from 0 to 1.
func FromSRGB(r, g, b, a float32) gfx.Color {
	linear := func(x float32) float32 {
		if x <= 0.04045 {
			return x / 12.92
		}
		return vec.Exp(2.4 * vec.Log((x+0.055)/1.055))
	}
	return gfx.Color{R: linear(r), G: linear(g), B: linear(b), A: a}
}

// DecodeImage reads a PNG or a JPEG.
func DecodeImage(data []byte) (*gfx.Texture, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG or a JPEG; convert it to one")
	case err != nil:
		return nil, fmt.Errorf("the image is damaged or cut short: %w", err)
	case max(config.Width, config.Height) > gfx.MaxTextureSize:
		return nil, fmt.Errorf("the image is %d by %d pixels, over the limit of %d a side",
			config.Width, config.Height, gfx.MaxTextureSize)
	case config.Width*config.Height > 1<<20+10_000*len(data): // more than either format can compress
		return nil, fmt.Errorf("the image claims %d by %d pixels in %d bytes, so it is cut short",
			config.Width, config.Height, len(data))
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the image is damaged or cut short: %w", err)
	}
	return &gfx.Texture{Image: straighten(decoded)}, nil
}

// straighten converts an image, and keeps the colours of its transparent pixels, which an opaque material shows.
// Package draw would lose them, as it multiplies by alpha on the way.
func straighten(decoded image.Image) *image.NRGBA {
	if img, ok := decoded.(*image.NRGBA); ok {
		return img
	}
	img := image.NewNRGBA(decoded.Bounds())
	switch from := decoded.(type) {
	case *image.NRGBA64:
		for i := range img.Pix {
			img.Pix[i] = from.Pix[2*i] // the high byte
		}
	case *image.Paletted:
		for i, index := range from.Pix {
			c, _ := color.NRGBAModel.Convert(from.Palette[index]).(color.NRGBA)
			copy(img.Pix[4*i:], []uint8{c.R, c.G, c.B, c.A})
		}
	default: // The other kinds that the decoders make are opaque.
		draw.Draw(img, img.Rect, decoded, img.Rect.Min, draw.Src)
	}
	return img
}
