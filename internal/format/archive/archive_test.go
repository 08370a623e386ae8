package archive_test

import (
	"bytes"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/archive"
)

func TestVersion1OpensAndAnyDamageIsNoticed(t *testing.T) {
	entries := []archive.Entry{{ID: [16]byte{1, 2}, Path: "a/Grüße 1.txt"}, {Path: "b"}}
	var fresh bytes.Buffer
	simtest.Must(t, archive.Write(&fresh, fstest.MapFS{entries[0].Path: {Data: []byte("hello")}, "b": {}}, entries))
	stored, err := os.ReadFile("testdata/v1.pack")
	simtest.Must(t, err)
	for _, data := range [][]byte{stored, fresh.Bytes()} {
		a, err := archive.Parse(data)
		simtest.Must(t, err)
		text, _ := fs.ReadFile(a, entries[0].Path)
		simtest.Equal(t, "entries", a.Entries, entries)
		simtest.Equal(t, "text", string(text), "hello")
	}
	_, err = archive.Parse(bytes.Replace(stored, []byte("skein pack 1"), []byte("skein pack 2"), 1))
	simtest.Fails(t, err, "format version 2, and this program reads version 1; use a newer build")
	for i := range stored {
		damaged := bytes.Clone(stored)
		damaged[i] ^= 4
		for _, data := range [][]byte{damaged, stored[:i]} {
			_, err := archive.Parse(data)
			simtest.Fails(t, err, "archive")
		}
	}
}
