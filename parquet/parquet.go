// Package parquet lets a program write and load tables as Parquet files. It adds some megabytes to a binary, so a
// program opts in with one line:
//
//	import _ "github.com/skein/skein/parquet"
//
// Then --dump and --trajectory write Parquet to a name that ends in .parquet, and --load reads it under any name.
package parquet

import "github.com/skein/skein/internal/format/tablefile"

func init() { //nolint:gochecknoinits // importing the package is how a program opts in
	tablefile.Parquet.Format = newFormat
	tablefile.Parquet.Open = open
}
