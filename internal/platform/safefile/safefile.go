// Package safefile writes files so that a reader, or a crash, finds either the old
// contents or all of the new.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file being written under a temporary name.
type File struct {
	file   *os.File
	name   string // as the user gave it
	target string // what to rename it to; empty for a device or a pipe
}

// Create starts a new version of the named file. It follows symbolic links, keeps the
// permissions of an existing file, and writes straight to a device or a pipe.
func Create(name string) (*File, error) {
	f, err := create(name)
	return f, describe(name, err)
}

func create(name string) (*File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && info.IsDir(), name == "" || os.IsPathSeparator(name[len(name)-1]):
		return nil, errors.New("it is a folder; name a file")
	case err == nil && (!info.Mode().IsRegular() || isStandardStream(info)):
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		return &File{file: file, name: name}, err
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return nil, errors.New("it is read-only")
	}
	target := Resolve(name)
	file, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".skein-"+rand.Text()[:10]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder %s does not exist; make it first", filepath.Dir(name))
	}
	if err == nil && info != nil {
		_ = file.Chmod(info.Mode().Perm()) // some file systems have no permissions
	}
	return &File{file, name, target}, err
}

// isStandardStream is true of /dev/stdout even while that is redirected to a file.
func isStandardStream(info fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return true
		}
	}
	return false
}

// Resolve returns the absolute path that writing to name would replace.
func Resolve(name string) string {
	for range 40 {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			name = filepath.Join(dir, filepath.Base(name))
		}
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(name), link)
		}
		name = link
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

// describe puts the user's name for the file in place of the temporary one.
func describe(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// Write adds to the new version.
func (f *File) Write(p []byte) (int, error) { return f.file.Write(p) }

// Commit puts the new version in place, unless it is given the failure of writing it.
// Either way the file is closed and nothing temporary is left.
func (f *File) Commit(failure error) error {
	if f.target == "" {
		return describe(f.name, errors.Join(failure, f.file.Close()))
	}
	if failure == nil {
		failure = errors.Join(f.file.Sync(), f.file.Close())
	}
	if failure == nil {
		failure = os.Rename(f.file.Name(), f.target)
	}
	if failure != nil {
		f.Abort()
	}
	return describe(f.name, failure)
}

// Abort drops the new version. After Commit it does nothing.
func (f *File) Abort() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// Check reports whether the named file could be written, and changes nothing.
func Check(name string) error {
	if info, err := os.Stat(name); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil // opening and closing it would end its reader's input
	}
	f, err := Create(name)
	if err == nil {
		f.Abort()
	}
	return err
}

// Write replaces the named file with what write produces.
func Write(name string, write func(w io.Writer) error) error {
	f, err := Create(name)
	if err != nil {
		return err
	}
	defer f.Abort()
	return f.Commit(write(f))
}
