package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/api"
)

func TestTheContractReportCoversTheAPIThatWasCalled(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t).Sandbox("")
	assert.JSONEq(t, `{"operations": 0, "called": 0, "coverage": [], "violations": []}`, string(s.Admin.Get("/contract").Body))

	id := s.Cloud.Create(volumes, aVolume)
	s.Cloud.Get(volumes + "/absent").Is(http.StatusNotFound)
	s.Cloud.Get(volumes + "/" + id).Is(http.StatusOK)
	s.Cloud.Get(volumes + "?limit=1&name=data").Is(http.StatusOK)
	s.Cloud.Post(instances, `{"name": "web", "flavor_id": "absent", "image_id": "debian-12"}`, rig.NewKey()).Is(http.StatusUnprocessableEntity)

	report, operations := s.Contract(), 0
	for _, path := range rig.Cloud().Spec.Paths.Map() {
		operations += len(path.Operations())
	}
	assert.Equal(t, operations, report.Operations)
	assert.Len(t, report.Coverage, operations)
	assert.Equal(t, 4, report.Called)
	assert.Contains(t, report.Coverage, contract.Coverage{API: "cloud", Operation: "getVolume", Calls: 2, Statuses: []int{200, 404}})
	assert.Contains(t, report.Coverage, contract.Coverage{API: "cloud", Operation: "deleteVolume", Statuses: []int{}})
	assert.Empty(t, report.Violations, "to name a resource that does not exist breaks no spec")

	s.Admin.Do(http.MethodDelete, "/journal", "").Is(http.StatusNoContent)
	assert.Zero(t, s.Contract().Called)
}

func TestTheContractReportCatchesEachKindOfMistake(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	s := server.Sandbox(`{"operation_delay_ms": 0}`)
	volume := volumes + "/" + s.Cloud.Create(volumes, aVolume)
	s.Cloud.Get(volumes + "?limt=5").Is(http.StatusOK)
	s.Cloud.Get(volumes + "?limt=6").Is(http.StatusOK)
	s.Cloud.Get(volume + "?expand=all").Is(http.StatusOK)
	s.Cloud.Get("/volume/volumez").Is(http.StatusNotFound)
	s.Cloud.Do(http.MethodPut, volumes, "").Is(http.StatusMethodNotAllowed)
	s.Cloud.Get(server.URL + "/api/v2/volumes").Is(http.StatusNotFound)
	s.Cloud.Get(server.URL+"/api/v3/volumes", rig.Header("Authorization", "Bearer "+s.Token+"x")).Is(http.StatusNotFound)
	s.Cloud.Post(volumes, `{"name": "data", "size_gb": "ten"}`, rig.NewKey()).Is(http.StatusUnprocessableEntity)
	s.Cloud.Post(volumes, aVolume).Is(http.StatusBadRequest)
	s.Cloud.Do(http.MethodPatch, volume, `{"name": "other"}`).Is(http.StatusPreconditionRequired)

	got := s.Violations()
	want := []string{
		`unknown-parameter on listVolumes: There is no parameter "limt"; did you mean limit?`,
		`unknown-parameter on getVolume: There is no parameter "expand"; the operation takes none.`,
		`unknown-route: There is no route GET /api/v1/scopes/{id}/volume/volumez. The nearest is GET /api/v1/scopes/{project_id}/volume/volumes.`,
		`unknown-route: There is no route PUT /api/v1/scopes/{id}/volume/volumes.`,
		`unknown-route: There is no route GET /api/v2/volumes.`,
		`invalid-request on createVolume: size_gb: `,
		`invalid-request on createVolume: Idempotency-Key: is required.`,
		`invalid-request on updateVolume: If-Match: is required.`,
	}
	require.Len(t, got, len(want), strings.Join(got, "\n"))
	for i := range want {
		assert.Contains(t, got[i], want[i])
	}
	assert.Equal(t, []int64{2, 3}, s.Contract().Violations[0].Requests)
}

func TestNewFieldsGrowsObjectsButNotMaps(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t).Sandbox(`{"operation_delay_ms": 0}`)
	s.Arm("*", "new_fields", `"times": 100`)
	created := s.Cloud.Post(volumes, fmt.Sprintf(`{"name": "data", "size_gb": 10, "tags": {"team": "db"}, %q: "sent back"}`, wire.NewMember), rig.NewKey())
	assert.Contains(t, string(created.Is(http.StatusAccepted).Body), wire.NewMember)

	list := s.Cloud.Get(volumes)
	assert.Equal(t, 2, strings.Count(string(list.Body), wire.NewMember), "the page and the volume: %s", list.Body)
	assert.Equal(t, api.Tags{"team": "db"}, rig.As[api.VolumeList](list).Items[0].Tags)
	assert.Contains(t, string(s.Cloud.Get(volumes+"/absent").Body), wire.NewMember, "an error has a schema too")
	assert.Empty(t, s.Violations())
}
