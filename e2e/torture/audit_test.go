package torture_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/torture"
	"github.com/onceplane/onceplane/resources/api"
)

func accepted(operation, volume string) []torture.Answer {
	answer := torture.Answer{Status: http.StatusAccepted, Body: fmt.Sprintf(`{"id": %q, "resource_id": %q}`, operation, volume)}
	return []torture.Answer{answer, answer}
}

func volume(id string) api.Volume {
	return api.Volume{Resource: api.Resource{ID: id, Name: id, Status: "available"}}
}

// sound has a volume that stays and one that goes. Of three updates one wins, one loses, and one wins
// unawares: its answer was lost, and its retry got a 412.
func sound() *torture.Evidence {
	const ok, stale = http.StatusOK, http.StatusPreconditionFailed
	return &torture.Evidence{
		Writes: []*torture.Write{
			{Volume: "kept", Answers: accepted("1", "kept")},
			{Volume: "gone", Answers: accepted("2", "gone")},
			{Volume: "gone", Answers: accepted("3", "gone"), Delete: true},
		},
		Accesses: []torture.Access{
			{Call: 0, Return: 1, Status: ok, Seen: torture.State{Version: 2}},
			{Call: 2, Return: 5, Expect: 2, Value: "a", Status: ok, Seen: torture.State{Version: 3, Description: "a"}},
			{Call: 3, Return: 4, Expect: 2, Value: "b", Status: stale},
			{Call: 6, Return: 7, Expect: 3, Value: "c", Status: stale, Retried: true},
			{Call: 8, Return: 9, Status: ok, Seen: torture.State{Version: 4, Description: "c"}},
		},
		Volumes: []api.Volume{volume("kept")},
		Operations: []api.Operation{
			{ID: "1", Status: api.OperationStatusSucceeded},
			{ID: "2", Status: api.OperationStatusFailed, Error: &api.OperationError{Code: "superseded"}},
			{ID: "3", Status: api.OperationStatusSucceeded},
		},
	}
}

func TestTheAuditPassesASoundRun(t *testing.T) { assert.Empty(t, torture.Audit(sound())) }

func TestTheAuditFindsEachKindOfDamage(t *testing.T) {
	type evidence = *torture.Evidence
	for name, c := range map[string]struct {
		want   torture.Kind
		damage func(evidence)
	}{
		"a second volume":         {torture.Duplicate, func(e evidence) { e.Volumes = append(e.Volumes, volume("twin")) }},
		"a second operation":      {torture.Duplicate, func(e evidence) { e.Operations = append(e.Operations, api.Operation{ID: "4"}) }},
		"a missing volume":        {torture.LostWrite, func(e evidence) { e.Volumes = nil }},
		"a missing operation":     {torture.LostWrite, func(e evidence) { e.Operations = e.Operations[1:] }},
		"a failed operation":      {torture.LostWrite, func(e evidence) { e.Operations[1].Error.Code = "internal" }},
		"a deleted volume, back":  {torture.LostWrite, func(e evidence) { e.Volumes = append(e.Volumes, volume("gone")) }},
		"a replay with one space": {torture.ChangedReplay, func(e evidence) { e.Writes[0].Answers[1].Body += " " }},
		"a running operation":     {torture.StuckOperation, func(e evidence) { e.Operations[0].Status = api.OperationStatusRunning }},
		"a volume still creating": {torture.StuckOperation, func(e evidence) { e.Volumes[0].Status = "creating" }},
		"a 500": {torture.WrongAnswer, func(e evidence) {
			e.Writes = append(e.Writes, &torture.Write{Answers: []torture.Answer{{Status: http.StatusInternalServerError}}})
		}},
		"two winners of one tag": {torture.NotLinearizable, func(e evidence) {
			e.Accesses[2].Status, e.Accesses[2].Seen = http.StatusOK, torture.State{Version: 3, Description: "b"}
		}},
		"a 412 for a current tag": {torture.NotLinearizable, func(e evidence) { e.Accesses[3].Retried = false }},
		"a lost update":           {torture.NotLinearizable, func(e evidence) { e.Accesses[4].Seen = e.Accesses[0].Seen }},
		"an update applied twice": {torture.NotLinearizable, func(e evidence) { e.Accesses[4].Seen.Version++ }},
	} {
		e := sound()
		c.damage(e)
		if found := torture.Audit(e); assert.Len(t, found, 1, name) {
			assert.Equal(t, c.want, found[0].Kind, name)
		}
	}
}
