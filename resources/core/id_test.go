package core_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
)

func TestIDsThatAreMadeTogetherAreNeighboursAndDoNotSortByAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, nil)
		var starts []string
		for i := range 4 {
			first, second := must(w, w.createBox(fmt.Sprint("a", i), "")).ID, must(w, w.createBox(fmt.Sprint("b", i), "")).ID
			assert.EqualValues(t, 4, uuid.MustParse(first).Version())
			assert.Equal(t, first[:2], second[:2])
			assert.NotEqual(t, first[:13], second[:13])
			starts = append(starts, first[:2])
			time.Sleep(64 * time.Millisecond)
		}
		assert.False(t, slices.IsSorted(starts), starts)
	})
}
