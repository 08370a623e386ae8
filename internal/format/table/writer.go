package table

import (
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skein/skein/internal/grow"
)

// Format is a way to write a table with certain columns.
type Format struct {
	Header     []byte
	NewEncoder func() Encoder
	Index      Index // nil if the file has no footer
	Seamless   bool  // the file is the same wherever the batches end
}

// Encoder appends the piece that holds a batch. Each goroutine has its own.
type Encoder func(piece []byte, b *Batch) ([]byte, error)

// Index makes a footer that says where the pieces are.
type Index interface {
	// Add takes the next piece, and returns the part of it to write at an offset.
	Add(piece []byte, offset int64) ([]byte, error)

	// Footer returns the end of a file that has the pieces so far.
	Footer() ([]byte, error)

	// Restore makes an empty index like the one that a footer came from.
	Restore(footer []byte) error
}

// Position is how much of a table has been written: enough to continue it from there.
type Position struct {
	Size   int64  `json:"size"` // without the footer
	Footer []byte `json:"footer,omitempty"`
}

const (
	batchCells  = 1 << 19 // about 4 MiB
	maxEncoders = 12

	// There is a batch for each encoder, and that many more, so that a small frame never waits.
	spareBatches = 3

	// A reader who follows a growing file sees each frame, or else one of about this age.
	promptness = 100 * time.Millisecond
)

// Writer writes a table in the background. Its methods belong to one goroutine, and it keeps its first error.
type Writer struct {
	columns []Column
	format  Format
	maxRows int // in a batch

	batch     *Batch // the one being filled, or nil
	made      int    // how many batches exist
	free      chan *Batch
	queue     chan queued
	last      chan struct{} // is closed once the latest batch has been written
	submitted time.Time     // when that was queued
	failure   atomic.Pointer[error]

	// These belong to the encoder whose turn it is.
	out  io.Writer
	size int64
}

// A queued batch waits for its turn to be written.
type queued struct {
	batch      *Batch
	turn, done chan struct{}
}

// NewWriter starts a table, or if from is not zero continues one whose first from.Size bytes have been written.
// Up to that many workers encode it. The caller must close it.
func NewWriter(out io.Writer, columns []Column, format Format, workers int, from Position) *Writer {
	encoders := min(max(workers, 1), maxEncoders)
	w := &Writer{
		columns: columns,
		format:  format,
		maxRows: max(1, batchCells/len(columns)),
		free:    make(chan *Batch, encoders+spareBatches),
		queue:   make(chan queued, encoders+spareBatches),
		last:    make(chan struct{}),
		out:     out,
		size:    from.Size,
	}
	close(w.last)
	if from.Size == 0 {
		w.write(format.Header)
	} else if format.Index != nil {
		w.fail(format.Index.Restore(from.Footer))
	}
	for range encoders {
		go w.encode()
	}
	return w
}

// BeginFrame says that the next f.Rows rows are a frame.
func (w *Writer) BeginFrame(f Frame) {
	b := w.open()
	f.Row = b.Rows
	b.Frames = append(b.Frames, f)
}

// Grow adds up to n rows, and returns the batch in which the caller must fill the rows [lo, b.Rows).
// It waits if the encoders are behind by all the batches.
func (w *Writer) Grow(n int) (b *Batch, lo int) {
	b = w.open()
	lo = b.Rows
	b.Rows = min(lo+n, w.maxRows)
	for i, c := range w.columns {
		v := &b.Values[i]
		v.Missing = grow.Resize(v.Missing, b.Rows)
		if c.Type == Text {
			v.Texts = grow.Resize(v.Texts, b.Rows)
		} else {
			v.Bits = slices.Grow(v.Bits[:lo], b.Rows-lo)[:b.Rows]
		}
	}
	return b, lo
}

// EndFrame returns the first error so far.
func (w *Writer) EndFrame() error {
	if w.format.Seamless && time.Since(w.submitted) > promptness {
		w.submit()
	}
	return w.err()
}

// Flush waits until all the rows have been written.
func (w *Writer) Flush() (Position, error) {
	w.submit()
	<-w.last
	position := Position{Size: w.size}
	if w.format.Index != nil && w.err() == nil {
		footer, err := w.format.Index.Footer()
		w.fail(err)
		position.Footer = footer
	}
	return position, w.err()
}

// Close writes the rest of the table, and stops the encoders.
func (w *Writer) Close() error {
	position, _ := w.Flush() // its error is kept
	close(w.queue)
	w.write(position.Footer)
	return w.err()
}

// open returns a batch that has room.
func (w *Writer) open() *Batch {
	if w.batch != nil && max(w.batch.Rows, len(w.batch.Frames)) == w.maxRows {
		w.submit()
	}
	switch {
	case w.batch != nil:
	case len(w.free) == 0 && w.made < cap(w.free):
		w.batch = &Batch{Values: make([]Values, len(w.columns))}
		w.made++
	default:
		w.batch = <-w.free
	}
	return w.batch
}

func (w *Writer) submit() {
	if w.batch == nil {
		return
	}
	done := make(chan struct{})
	w.queue <- queued{batch: w.batch, turn: w.last, done: done}
	w.batch = nil
	w.last = done
	w.submitted = time.Now()
}

// encode is the life of an encoder's goroutine.
func (w *Writer) encode() {
	var encoder Encoder
	var piece []byte
	for next := range w.queue {
		if encoder == nil {
			encoder = w.format.NewEncoder()
		}
		var err error
		piece, err = encoder(piece[:0], next.batch)
		w.fail(err)
		next.batch.reset()
		w.free <- next.batch

		<-next.turn
		w.writePiece(piece)
		close(next.done)
	}
}

func (b *Batch) reset() {
	b.Rows = 0
	b.Frames = b.Frames[:0]
	for i := range b.Values {
		v := &b.Values[i]
		*v = Values{Bits: v.Bits[:0], Texts: v.Texts[:0], Missing: v.Missing[:0]}
	}
}

func (w *Writer) writePiece(piece []byte) {
	if w.format.Index != nil && len(piece) > 0 && w.err() == nil {
		var err error
		piece, err = w.format.Index.Add(piece, w.size)
		w.fail(err)
	}
	w.write(piece)
}

func (w *Writer) write(data []byte) {
	if w.err() == nil && len(data) > 0 {
		n, err := w.out.Write(data)
		w.size += int64(n)
		w.fail(err)
	}
}

// fail keeps err, unless it is nil or there has been another.
func (w *Writer) fail(err error) {
	if err != nil {
		w.failure.CompareAndSwap(nil, new(err))
	}
}

func (w *Writer) err() error {
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}
