package azure_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

const halfYear = 180 * 24 * time.Hour

func (c *tenant) patch(path, body string) *rig.Answer {
	c.T.Helper()
	return c.Do(http.MethodPatch, path, body, rig.Header("Content-Type", "application/merge-patch+json"))
}

func TestRoomPatchMergesAndNullRestoresADefault(t *testing.T) {
	t.Parallel()
	c := tenantOf(t, rig.Shared(t), `{"frozen": true}`)
	made := rig.As[room](c.Post(rooms, "").Is(201))
	assert.Equal(t, room{ID: made.ID, CreatedAt: made.CreatedAt, ValidFrom: made.CreatedAt, ValidUntil: made.CreatedAt.Add(halfYear)}, made)

	path, want := "/rooms/"+made.ID, made
	want.ValidFrom, want.PSTNDialOutEnabled = time.Date(2020, 1, 1, 10, 0, 0, 0, time.UTC), true
	assert.Equal(t, want, rig.As[room](c.patch(path, `{"validFrom": "2020-01-01T12:00:00+02:00", "pstnDialOutEnabled": true, "id": "mine"}`).Is(200)))
	assert.Equal(t, want, rig.Read[room](c.Client, path))
	assert.Equal(t, made, rig.As[room](c.patch(path, `{"validFrom": null, "validUntil": null, "pstnDialOutEnabled": null}`).Is(200)))
}

func TestParticipantsAreMergedByRawID(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	made := rig.As[room](c.Post(rooms, `{"participants": {"a": {"role": "Presenter"}, "b": {}, "c": {}}}`).Is(201))
	path := "/rooms/" + made.ID + "/participants"
	assert.JSONEq(t, "{}", string(c.patch(path, `{"participants": {"a": {}, "b": null, "never": null, "d": {"role": "Consumer"}}}`).Is(200).Body))
	assert.JSONEq(t, `{"value": [{"rawId": "a", "role": "Presenter"}, {"rawId": "c", "role": "Attendee"}, {"rawId": "d", "role": "Consumer"}]}`,
		string(c.Get(path).Is(200).Body))
}

func TestDeletedRoomIsGoneAndDeletesAgain(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	path := "/rooms/" + rig.As[room](c.Post(rooms, "{}").Is(201)).ID
	c.Do(http.MethodDelete, path, "").Is(204)
	c.Do(http.MethodDelete, path, "").Is(204)
	for _, a := range []*rig.Answer{c.Get(path), c.patch(path, "{}"), c.Get(path + "/participants"), c.patch(path+"/participants", "{}"), c.Get("/rooms/%00%ff")} {
		c.refused(a, 404, "NotFound")
	}
	assert.JSONEq(t, `{"value": []}`, string(c.Get(rooms).Body))
}

func TestBadRoomIsRefusedByItsField(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	crowd := make([]string, 351)
	for i := range crowd {
		crowd[i] = fmt.Sprintf(`"%d": {}`, i)
	}
	for says, body := range map[string]string{
		"validFrom: is malformed": `{"validFrom": "tomorrow"}`,
		"must be after validFrom": `{"validUntil": "2020-01-01T00:00:00Z"}`,
		"years 1 to 9999":         `{"validUntil": "9999-12-31T23:00:00-02:00"}`,
		"participants.a.role":     `{"participants": {"a": {"role": "Host"}}}`,
		"1 to 255 bytes":          `{"participants": {"": {}}}`,
		"the limit is 350":        `{"participants": {` + strings.Join(crowd, ",") + `}}`,
	} {
		assert.Contains(t, c.refused(c.Post(rooms, body), 400, "BadRequest"), says)
	}
	c.refused(c.Get(rooms+"&nextPage=invented"), 400, "BadRequest")
	assert.Empty(t, c.rooms())
}
