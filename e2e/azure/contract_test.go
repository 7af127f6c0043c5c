package azure_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/wire"
)

func TestTheContractReportCoversRooms(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.HTTP.Transport = c // with no check against the spec, which the new member breaks
	c.box.Arm("listRooms", "new_fields")
	assert.Contains(t, string(c.Get(rooms+"&nextpage=").Is(http.StatusOK).Body), wire.NewMember)
	c.Post(send, `{}`).Is(http.StatusBadRequest)

	report := c.box.Contract()
	assert.Equal(t, []int{9, 2}, []int{report.Operations, report.Called})
	if got := c.box.Violations(); assert.Len(t, got, 2) {
		assert.Equal(t, `unknown-parameter on listRooms: There is no parameter "nextpage"; did you mean nextPage?`, got[0])
		assert.Contains(t, got[1], "invalid-request on sendEmail: ")
	}
}
