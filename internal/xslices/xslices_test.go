package xslices_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/xslices"
)

func isEven(n int) bool     { return n%2 == 0 }
func isNegative(n int) bool { return n < 0 }

func TestAnEarlierTestWinsOverAnEarlierItem(t *testing.T) {
	assert.Equal(t, -3, xslices.First([]int{1, 2, -3}, isNegative, isEven))
	assert.Equal(t, 2, xslices.First([]int{1, 2, 4}, isNegative, isEven))
	assert.Zero(t, xslices.First([]int{1}, isNegative, isEven))
}

func TestTheGivenSliceStaysAsItIs(t *testing.T) {
	numbers := []int{1, 2, 3}

	assert.Equal(t, []int{2}, xslices.Where(numbers, isEven))
	assert.Equal(t, []int{1, 3}, xslices.Without(numbers, isEven))
	assert.Equal(t, []int{1, 9}, append(xslices.AtMost(numbers, 1), 9))
	assert.Equal(t, []int{1, 2, 3}, numbers)
}

func TestNoItemsGiveNil(t *testing.T) {
	assert.Nil(t, xslices.Where([]int{1}, isEven))
	assert.Nil(t, xslices.Map([]int{}, isEven))
	assert.True(t, xslices.All(nil, isEven))
}

func TestKeysKeepTheOrderOfTheirFirstItems(t *testing.T) {
	keys, groups := xslices.Group([]int{2, 1, 4}, isEven)

	assert.Equal(t, []bool{true, false}, keys)
	assert.Equal(t, map[bool][]int{true: {2, 4}, false: {1}}, groups)
	assert.Equal(t, []int{2, 1, 3}, xslices.AddNew([]int{2}, 1, 2, 3, 1))
}
