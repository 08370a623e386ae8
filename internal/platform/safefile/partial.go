package safefile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/zeebo/xxh3"
)

// A file that takes long to write has a name that people can find, since the process may be killed meanwhile.
// A mark says how much of it is safely on disk, and a later process can continue it from there.

// PartialSuffix follows the name of a file that is not whole.
const PartialSuffix = ".partial"

// Mark identifies the first bytes of a file.
type Mark struct {
	Size int64  `json:"size"`
	Sum  uint64 `json:"sum,string"` // of the last of them
}

// markedBytes is how many the sum covers. Summing all would take hours for the largest files.
const markedBytes = 64 << 10

// ErrBusy says that another process is writing the file.
var ErrBusy = errors.New("another run is writing it")

// Begin is like [Create], but until it is committed the file has its name and [PartialSuffix].
func Begin(name string) (*File, error) { return Continue(name, Mark{}) }

// Continue is like [Begin], and starts with what was there at a mark. It takes that from the partial file, or else
// copies it from the whole one. [Mark.Check] must have passed.
func Continue(name string, from Mark) (*File, error) {
	f, err := create(name, func(target string) (*os.File, error) {
		file, err := os.OpenFile(target+PartialSuffix, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if err := rewind(file, target, from); err != nil {
			_ = file.Close()
			return nil, err
		}
		return file, nil
	})
	return f, describe(name, err)
}

// Check returns nil if a file, partial or whole, has the marked bytes. If neither exists, the error is
// [os.ErrNotExist].
func (m Mark) Check(name string) error {
	target := Resolve(name)
	result := os.ErrNotExist
	for _, name := range []string{target + PartialSuffix, target} {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		holds := m.isIn(file)
		_ = file.Close()
		if holds {
			return nil
		}
		result = errors.New("it does not hold what had been written")
	}
	return result
}

// rewind locks a partial file, and leaves it with exactly the marked bytes.
func rewind(file *os.File, target string, m Mark) error {
	if err := lock(file); err != nil {
		return err
	}
	if m.Size > 0 && !m.isIn(file) {
		whole, err := os.Open(target)
		if err != nil {
			return err
		}
		defer whole.Close()
		if _, err := io.CopyN(file, whole, m.Size); err != nil {
			return err
		}
	}
	if err := file.Truncate(m.Size); err != nil {
		return err
	}
	_, err := file.Seek(m.Size, io.SeekStart)
	return err
}

func (m Mark) isIn(file *os.File) bool {
	found, err := markAt(file, m.Size)
	return err == nil && found == m
}

func markAt(file *os.File, size int64) (Mark, error) {
	size = max(size, 0)
	last := make([]byte, min(size, markedBytes))
	_, err := file.ReadAt(last, size-int64(len(last)))
	return Mark{Size: size, Sum: xxh3.Hash(last)}, err
}

// Mark puts all that has been written to a file from [Begin] on the disk, and returns its mark. That of a device or a
// pipe is zero.
func (f *File) Mark() (Mark, error) {
	if f.target == "" {
		return Mark{}, nil
	}
	size, err := f.file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, f.file.Sync()); err != nil {
		return Mark{}, describe(f.name, err)
	}
	mark, err := markAt(f.file, size)
	return mark, describe(f.name, err)
}

// Written returns what a file from [Continue] has so far.
func (f *File) Written(m Mark) io.Reader { return io.NewSectionReader(f.file, 0, m.Size) }

// Leave closes a file from [Begin] that could not be finished, and keeps it under its partial name.
// It returns the failure, if it is given one, with where that is.
func (f *File) Leave(failure error) error {
	_ = f.close()
	if f.target == "" || failure == nil {
		return describe(f.name, failure)
	}
	return fmt.Errorf("%w; what there is of it is in %s", describe(f.name, failure), f.name+PartialSuffix)
}

// Salvage commits a file from [Begin] unless its name is taken, and then reports that it keeps its partial name.
func (f *File) Salvage() (partial bool, err error) {
	if !Taken(f.name) {
		return false, f.Commit(nil)
	}
	return true, describe(f.name, errors.Join(f.file.Sync(), f.close()))
}

// Taken reports whether writing to a name would replace a file.
func Taken(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && standardStream(info) == nil
}

// Lock claims a file, making it if need be, until the result is closed or the process ends.
// If another process has it, the error is [ErrBusy].
func Lock(name string) (io.Closer, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
