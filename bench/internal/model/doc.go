// Package model holds the rules that are benchmarked, each beside the same arithmetic as a user would write it in
// plain Go. Every product is converted, so that the two give the same bits on any processor.
package model
