package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheHeapGrowsLessAsTheDatabaseNearsItsLimit(t *testing.T) {
	const mebibyte = 1 << 20
	for live, wantPeak := range map[int64]int64{4: 40, 100: 232, 600: 1232, 800: 1312, 1024: 1312, 2000: 2532} {
		peak := live + live*int64(growthPercent(live*mebibyte, 1024*mebibyte))/100
		assert.InEpsilon(t, wantPeak, peak, 0.01, "%d MiB live", live)
	}
}
