// Package layers holds the test that imports point down the layers of the architecture.
package layers
