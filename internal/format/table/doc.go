// Package table is what the formats of tables share: typed columns on the way out, and cells on the way in.
//
// # Writing
//
// The simulation only copies values into batches. Other goroutines encode those, and write them in order:
//
//	             free batches
//	     ┌─────────────────────────────┐
//	     ▼                             │
//	Writer.Grow ──▶ queue ──┬──▶ Encoder ──▶ piece ──┬──▶ header │ piece │ piece │ ... │ footer
//	                        └──▶ Encoder ──▶ piece ──┘
//
// There is a fixed number of batches, so memory is bounded. Each piece stands alone, as lines of text, a gzip member
// or a Parquet row group. A file can therefore be cut after any piece and continued, which is how a run resumes.
//
// # Reading
//
// The number of rows must be known before a world is set up, and the types of the columns only after. So a [File] is
// scanned more than once, and keeps no rows. A [Cell] stays as the file has it until a [Parser] is told which type to
// make of it, so no value passes through a narrower one.
package table
