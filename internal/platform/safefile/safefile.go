// Package safefile writes files so that a reader, or a crash, finds either the old
// contents or all of the new.
package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// File is a file being written under another name.
type File struct {
	file     *os.File
	name     string // as the user gave it
	target   string // what to rename it to; empty for a device or a pipe
	borrowed bool   // file is standard output or error, and stays open
	done     bool   // it has been committed or dropped
}

// Create starts a new version of the named file, under a hidden name. It follows symbolic links, keeps the
// permissions of an existing file, and writes straight to a device or a pipe.
func Create(name string) (*File, error) {
	f, err := create(name, func(target string) (*os.File, error) {
		hidden := filepath.Join(filepath.Dir(target), ".skein-"+rand.Text()[:10]+".tmp")
		return os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	})
	return f, describe(name, err)
}

// create calls open for the file that is to replace a target, unless the name is a device's or a pipe's.
func create(name string, open func(target string) (*os.File, error)) (*File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && info.IsDir(), name == "" || os.IsPathSeparator(name[len(name)-1]):
		return nil, errors.New("it is a folder; name a file")
	case err == nil && standardStream(info) != nil:
		// Opened again, it would have an offset of its own, and the two would overwrite each other.
		return &File{file: standardStream(info), name: name, borrowed: true}, nil
	case err == nil && !info.Mode().IsRegular():
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		return &File{file: file, name: name}, err
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return nil, errors.New("it is read-only")
	}
	target := Resolve(name)
	file, err := open(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder %s does not exist; make it first", filepath.Dir(name))
	}
	if err == nil && info != nil {
		_ = file.Chmod(info.Mode().Perm()) // some file systems have no permissions
	}
	return &File{file: file, name: name, target: target}, err
}

// standardStream returns standard output or error if the file is one, even while that is redirected, or else nil.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return stream
		}
	}
	return nil
}

// Resolve returns the absolute path that writing to name would replace. It cleans no path before it has followed
// the links in that, since "link/.." is not ".".
func Resolve(name string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, base := filepath.Split(name)
		name = filepath.Join(realFolder(folder), base)
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Dir(name) + string(filepath.Separator) + link
		}
		name = link
	}
	return name
}

// realFolder returns a folder's absolute path with no links, as far as it exists.
func realFolder(folder string) string {
	if resolved, err := filepath.EvalSymlinks(cmp.Or(folder, ".")); err == nil {
		folder = resolved
	}
	if working, err := os.Getwd(); err == nil && (filepath.IsLocal(folder) || strings.HasPrefix(folder, "..")) {
		if resolved, err := filepath.EvalSymlinks(working); err == nil {
			return filepath.Join(resolved, folder)
		}
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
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

// Commit puts the new version in place, unless it is given the failure of writing it, and then drops it.
// If only the renaming fails, the new version is kept, and the error says where.
func (f *File) Commit(failure error) error {
	if f.target != "" && failure == nil {
		failure = f.file.Sync()
	}
	if failure != nil {
		f.Abort()
		return describe(f.name, failure)
	}
	if err := f.close(); err != nil || f.target == "" {
		return describe(f.name, err)
	}
	// On Windows this tries again for a while, as a virus scanner may have either file open.
	if err := robustio.Rename(f.file.Name(), f.target); err != nil {
		return fmt.Errorf(
			"cannot replace %s: %w; its new contents are in %s",
			f.name,
			errors.Unwrap(err),
			f.file.Name(),
		)
	}
	return nil
}

func (f *File) close() error {
	f.done = true
	if f.borrowed {
		return nil
	}
	return f.file.Close()
}

// Abort drops the new version. After Commit it does nothing.
func (f *File) Abort() {
	if f.done {
		return
	}
	_ = f.close()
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
