// Package archive is the one file that holds a packed game's assets.
//
// It is a zip file whose comment is "skein pack 1 " and then, in hexadecimal, the SHA-256 of all
// the bytes before that digest. Its first member, ".index", has a line for each of the others:
// a UUID in 32 hexadecimal digits, all zeros if it has none, a space and the path.
package archive

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

const (
	magic     = "skein pack 1 "
	digits    = 2 * sha256.Size
	indexName = ".index"
	maxSize   = 4 << 30
)

// Entry is one file.
type Entry struct {
	ID   [16]byte // its UUID, or zero if it has none
	Path string
}

// Archive is an archive in memory, whose files stay compressed until they are read.
type Archive struct {
	fs.FS
	Entries []Entry
}

// Write writes an archive of some files. The same files give the same bytes.
func Write(w io.Writer, files fs.FS, entries []Entry) error {
	var index, whole bytes.Buffer
	for _, e := range entries {
		if strings.Contains(e.Path, "\n") {
			return fmt.Errorf("the name %q has a line break; rename the file", e.Path)
		}
		fmt.Fprintf(&index, "%x %s\n", e.ID, e.Path)
	}
	zipped := zip.NewWriter(&whole)
	add := func(name string, data []byte) error {
		member, err := zipped.Create(name)
		if err != nil {
			return err
		}
		if _, err := member.Write(data); err != nil {
			return err
		}
		if whole.Len() > maxSize {
			return errors.New("the archive would be over the limit of 4 GiB")
		}
		return nil
	}
	if err := add(indexName, index.Bytes()); err != nil {
		return err
	}
	for _, e := range entries {
		data, err := fs.ReadFile(files, e.Path)
		if err != nil {
			return err
		}
		if err := add(e.Path, data); err != nil {
			return err
		}
	}
	// The zeros keep a place for the digest, which covers the length of the comment too.
	if err := zipped.SetComment(magic + strings.Repeat("0", digits)); err != nil {
		return err
	}
	if err := zipped.Close(); err != nil {
		return err
	}
	body := whole.Bytes()[:whole.Len()-digits]
	_, err := w.Write(fmt.Appendf(body, "%x", sha256.Sum256(body)))
	return err
}

var trailer = regexp.MustCompile(`skein pack (\d+) ([0-9a-f]{64})$`)

// Open reads an archive, and checks all of it.
func Open(name string) (*Archive, error) {
	if info, err := os.Stat(name); err == nil && (info.Size() > maxSize || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not an archive of assets, which is a plain file of at most 4 GiB", name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	a, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return a, nil
}

// Parse is Open for the contents of a file.
func Parse(data []byte) (*Archive, error) {
	const remedy = "copy it again, or make it anew with skein pack"
	damaged := errors.New("the archive of assets is damaged; " + remedy)
	switch end := trailer.FindSubmatch(data[max(0, len(data)-100):]); {
	case end == nil:
		return nil, errors.New("it is cut short, or is no archive of assets; " + remedy)
	case string(end[1]) != "1":
		return nil, fmt.Errorf("the archive has format version %s, and this program reads version 1; use a newer build",
			end[1])
	case fmt.Sprintf("%x", sha256.Sum256(data[:len(data)-digits])) != string(end[2]):
		return nil, damaged
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(zipped.File) == 0 {
		return nil, damaged
	}
	if first := zipped.File[0]; first.Name != indexName || first.UncompressedSize64 > 1<<28 {
		return nil, damaged
	}
	index, err := fs.ReadFile(zipped, indexName)
	a := &Archive{FS: zipped}
	for line := range strings.Lines(string(index)) {
		text, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		id, _ := hex.DecodeString(text)
		if len(id) != 16 {
			return nil, damaged
		}
		a.Entries = append(a.Entries, Entry{ID: [16]byte(id), Path: path})
	}
	return a, err
}
