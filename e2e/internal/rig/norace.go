//go:build !race

package rig

// Race reports whether the tests, and so the binary that [Main] builds, have the race detector.
const Race = false
