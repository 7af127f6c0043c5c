package grem_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/wire"
)

func TestTheContractReportCoversTheTools(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	c.HTTP.Transport = &http.Transport{DisableKeepAlives: true} // with no check against the spec, which the new member breaks
	c.box.Arm("*", "new_fields")
	assert.Contains(t, string(c.Post(express, aFlat).Is(http.StatusOK).Body), wire.NewMember)
	c.Get("/charges?page=2").Is(http.StatusOK)

	assert.Equal(t, 2, c.box.Contract().Called)
	assert.Equal(t, []string{`unknown-parameter on listCharges: There is no parameter "page"; use one of limit, cursor.`}, c.box.Violations())
}
