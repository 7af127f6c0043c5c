package contract_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
)

func TestCoverageHasEveryOperationOfAnAPIThatWasCalled(t *testing.T) {
	charge := &journal.Operation{API: "pay", ID: "charge", UserAPI: true}
	refund := &journal.Operation{API: "pay", ID: "refund", UserAPI: true}
	ofIdleAPI := &journal.Operation{API: "sms", ID: "text", UserAPI: true}
	withoutSpec := &journal.Operation{API: "mail", ID: "POST /send", UserAPI: true}
	tally := journal.Tally{Calls: []journal.Calls{
		{Operation: withoutSpec, Count: 1, Statuses: []int{202}},
		{Operation: refund, Count: 2, Statuses: []int{200, 404}},
	}}

	got := contract.Of(tally, []*journal.Operation{charge, refund, ofIdleAPI})

	assert.Equal(t, []contract.Coverage{
		{API: "pay", Operation: "charge", Statuses: []int{}},
		{API: "pay", Operation: "refund", Calls: 2, Statuses: []int{200, 404}},
		{API: "mail", Operation: "POST /send", Calls: 1, Statuses: []int{202}},
	}, got.Coverage)
	assert.Equal(t, 3, got.Operations)
	assert.Equal(t, 2, got.Called)
	assert.Equal(t, []string{"mail"}, got.Unchecked)
}

func TestAnUnknownRouteIsWordedWithoutItsID(t *testing.T) {
	var e journal.Entry

	contract.NoRoute(&e, "GET", "/order/6F1C1F0E-8a53-4a3c-9d55-0b6a3f1e7c01", "GET /orders/{id}")

	require.Len(t, e.Violations, 1)
	assert.Equal(t, "There is no route GET /order/{id}. The nearest is GET /orders/{id}.", e.Violations[0].Message)
}
