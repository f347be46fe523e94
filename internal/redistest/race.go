//go:build race

package redistest

// RaceDetector is whether the test was built with -race.
const RaceDetector = true
