// Package merge collects output from parallel jobs in an order that does not depend on the workers.
//
// Each job appends to a list under a key that follows from the data, such as the index of its chunk. When the jobs
// are done, one goroutine reads the lists in the order of their keys. Which worker ran a job, and when, leaves no
// trace in the result.
//
//	Table      a List for each key                 Pool
//	key 0 ──▶  [page]──▶[page]                     [taken][taken][taken][free][free]
//	key 1 ──▶  (empty)
//	key 2 ──▶  [page]                              Extend takes the next page, and Reset frees them all
//
// A step goes like this:
//
//  1. In parallel, jobs call [Table.At] and [List.Extend]. Each key is used by one job at a time.
//  2. One goroutine calls [Table.Take], reads each list with [List.Pages], and sets it to zero.
//  3. The same goroutine calls [Pool.Reset].
//
// Entries and pages are reused, so a steady load allocates nothing.
package merge
