package openapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

func TestTheMembersThatReferToAnObject(t *testing.T) {
	t.Parallel()
	disk := openapi.Reference{Noun: "disk", ID: "d1", Name: "data", URL: "/disks/d1"}
	for members, want := range map[string]string{
		`reference: {properties: {id: {}, link: {}, size: {}}}`: `{"reference": {"id": "d1", "link": "/disks/d1"}}`,
		`entity: {properties: {id: {}, type: {}, label: {}}}`:   `{"entity": {"id": "d1", "type": "disk", "label": "data"}}`,
		`resources: {items: WITH_ID}, disk_ids: {type: array}`:  `{"resources": [{"id": "d1"}], "disk_ids": ["d1"]}`,
		`targetId: {}, targetLink: {}, disk_type: {}, id: {}`:   `{"targetId": "d1", "targetLink": "/disks/d1"}`,
		`metadata: {properties: {diskId: {}}}, user: WITH_ID`:   `{"metadata": {"diskId": "d1"}}`,
		`status: {}, about: WITH_ID, created_by: WITH_ID`:       `{"about": {"id": "d1"}}`,
		`status: {}, plan: WITH_ID, image: WITH_ID`:             `{}`,
		`plan: WITH_ID, object: {type: string}`:                 `{}`,
	} {
		written := strings.ReplaceAll(members, "WITH_ID", "{properties: {id: {}}}")
		s := load(t, " {/a: {get: {responses: {200: JSON({properties: {"+written+"}})}}}}").Operations[0].Success.Schema
		assert.JSONEq(t, want, string(schema.Encode(disk.In(s))), members)
	}
}
