package stored_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

var newName = flag.String("write", "", "write testdata/`NAME`.db and NAME.json with this version")

// TestWriteAStoredDatabase adds a pair to testdata:
//
//	go test ./e2e/stored -run Write -write v2
//
// Without the flag it writes to a temporary folder, which keeps its script in step with the APIs.
func TestWriteAStoredDatabase(t *testing.T) {
	t.Parallel()
	stem, database := filepath.Join(t.TempDir(), "trial"), filepath.Join(t.TempDir(), "new.db")
	if *newName != "" {
		stem = filepath.Join("testdata", *newName)
		require.NoFileExists(t, stem+".db", "a stored database is never written again")
	}
	server := rig.Serve(t, "--db", database)
	w := writeWorld(t, server)
	require.Zero(t, server.Stop(os.Interrupt))
	require.NoFileExists(t, database+"-wal")
	copyFile(t, database, stem+".db")
	w.save(stem + ".json")
}

// writeWorld makes a sandbox with every kind of resource, and with operations running.
func writeWorld(t *testing.T, server *rig.Server) *writer {
	sandbox := server.Sandbox(`{"frozen": true, "operation_delay_ms": 100, "quotas": {"volumes": 50}}`).Sandbox
	w := &writer{caller: caller{t: t, server: server, sandbox: sandbox}}
	w.cloud()
	w.access()
	w.azure()
	w.grem()
	w.ros()
	w.running()
	w.read("admin", "/clock", "/keys?limit=1000", "/outbox")
	w.read("cloud", "/operations?limit=1000")
	for _, r := range w.reads {
		w.Exchanges = append(w.Exchanges, w.ok(r))
	}
	w.Sandbox = sandbox
	return w
}

func (w *writer) save(path string) {
	text, err := json.MarshalIndent(w.transcript, "", " ")
	require.NoError(w.t, err)
	require.NoError(w.t, os.WriteFile(path, append(origin.ReplaceAll(text, []byte("http://localhost")), '\n'), 0o644))
}

type writer struct {
	caller
	transcript
	// reads are sent last.
	reads []request
	// ids has each {placeholder}, followed by its id.
	ids []string
	// hurried leaves operations running.
	hurried bool
}

func (w *writer) fill(text string) string { return strings.NewReplacer(w.ids...).Replace(text) }

func (w *writer) ok(r request) exchange {
	w.t.Helper()
	e := w.send(r)
	require.Less(w.t, e.Status, 300, "%s %s: %s", r.Method, r.Path, e.Answer)
	return e
}

// made is what matters of the answer to a write.
type made struct {
	ID, StackID, Secret string
	ResourceID          string `json:"resource_id"`
}

// write sends a request, and lets its operation end. From then on {name} stands for the id of what it made.
func (w *writer) write(name string, r request, keyed bool) (m made) {
	w.t.Helper()
	r.Method, r.Path, r.Body = cmp.Or(r.Method, http.MethodPost), w.fill(r.Path), w.fill(r.Body)
	e := w.ok(r)
	if keyed {
		w.Exchanges = append(w.Exchanges, e)
	}
	require.NoError(w.t, json.Unmarshal(e.Answer, &m))
	if name != "" {
		w.ids = append(w.ids, "{"+name+"}", cmp.Or(m.ResourceID, m.StackID, m.ID))
	}
	if !w.hurried {
		w.advance(2 * time.Second)
	}
	return m
}

func (w *writer) post(api, name, path, body string, headerAndValue ...string) made {
	w.t.Helper()
	header := map[string]string{"Idempotency-Key": uuid.NewString()}
	if api == "azure" {
		header = map[string]string{"Repeatability-Request-ID": uuid.NewString(), "Repeatability-First-Sent": time.Now().UTC().Format(http.TimeFormat)}
	}
	if len(headerAndValue) > 0 {
		header[headerAndValue[0]] = headerAndValue[1]
	}
	return w.write(name, request{API: api, Path: path, Body: body, Header: header}, true)
}

// create makes a resource of the cloud API, which is read in the end.
func (w *writer) create(name, collection, body string) made {
	w.t.Helper()
	m := w.post("cloud", name, collection, body)
	w.read("cloud", collection+"/{"+name+"}")
	return m
}

func (w *writer) read(api string, paths ...string) {
	for _, path := range paths {
		w.reads = append(w.reads, request{API: api, Method: http.MethodGet, Path: w.fill(path)})
	}
}

func (w *writer) later(api, path, answer string) {
	w.Later = append(w.Later, exchange{
		request: request{API: api, Method: http.MethodGet, Path: w.fill(path)}, Status: http.StatusOK, Answer: json.RawMessage(answer),
	})
}

func (w *writer) cloud() {
	w.create("network", "/network/networks", `{"name": "production"}`)
	w.create("subnet", "/network/subnets", `{"name": "web", "network_id": "{network}", "cidr": "10.0.1.0/24"}`)
	w.create("router", "/network/routers", `{"name": "edge", "external_gateway": true}`)
	w.post("cloud", "", "/network/routers/{router}/actions/add-subnet", `{"subnet_id": "{subnet}"}`)
	w.create("group", "/network/security-groups", `{"name": "https"}`)
	w.create("rule", "/network/security-groups/{group}/rules", `{"direction": "ingress", "protocol": "tcp", "port_min": 443}`)
	w.create("interface", "/network/interfaces", `{"name": "spare", "subnet_id": "{subnet}", "security_group_ids": ["{group}"]}`)
	w.create("address", "/network/floating-ips", `{"name": "public"}`)
	w.post("cloud", "", "/network/floating-ips/{address}/actions/associate", `{"interface_id": "{interface}"}`)
	w.create("balancer", "/network/load-balancers", `{"name": "www", "subnet_id": "{subnet}", "listeners": [{"protocol": "https", "port": 443}]}`)

	w.create("pair", "/compute/key-pairs", `{"name": "laptop", "public_key": "ssh-ed25519 AAAA"}`)
	w.create("instance", "/compute/instances", `{"name": "web", "flavor_id": "small", "image_id": "debian-12", "subnet_id": "{subnet}",
		"security_group_ids": ["{group}"], "key_pair_id": "{pair}", "user_data": "#!/bin/sh", "tags": {"tier": "front"}}`)
	w.create("disk", "/compute/snapshots", `{"name": "disk", "instance_id": "{instance}"}`)
	w.create("image", "/compute/images", `{"name": "golden", "snapshot_id": "{disk}"}`)
	w.write("", request{API: "cloud", Method: http.MethodPut, Path: "/compute/images/debian-12/tags", Body: `{"tags": {"approved": "yes"}}`}, false)
	w.create("volume", "/volume/volumes", `{"name": "Données 東京", "size_gb": 10, "type": "ssd", "description": "Том"}`)
	w.post("cloud", "", "/volume/volumes/{volume}/actions/attach", `{"instance_id": "{instance}"}`)
	w.create("backup", "/volume/snapshots", `{"name": "nightly", "volume_id": "{volume}"}`)

	w.create("bucket", "/storage/buckets", `{"name": "logs"}`)
	w.write("", request{API: "cloud", Path: "/storage/temp-url-key/actions/rotate"}, false)
	w.create("channel", "/notifications/channels", `{"name": "alerts", "type": "webhook", "target": "https://hooks.example/alerts"}`)
	w.write("", request{API: "cloud", Path: "/notifications/channels/{channel}/actions/send-test"}, false)
	w.create("commitment", "/billing/commitments", `{"name": "base", "flavor_id": "large", "count": 2, "term_months": 36}`)
	w.read("cloud", "/compute/images/debian-12", "/storage/temp-url-key", "/network/interfaces", "/volume/volumes")
}

// access makes credentials, which must still work.
func (w *writer) access() {
	w.create("role", "/iam/roles", `{"name": "reader", "permissions": ["volume:read"]}`)
	w.create("user", "/iam/users", `{"email": "user@example.com"}`)
	w.create("invitation", "/iam/invitations", `{"email": "guest@example.com"}`)
	w.create("account", "/iam/service-accounts", `{"name": "deploy"}`)
	w.create("assignment", "/iam/role-assignments", `{"role_id": "{role}", "principal_id": "{account}"}`)
	for _, credential := range []made{
		w.create("key", "/iam/service-accounts/{account}/keys", `{}`),
		w.create("token", "/iam/api-tokens", `{"name": "ci", "role_id": "{role}"}`),
	} {
		w.read("cloud", "/volume/volumes/{volume}")
		w.reads[len(w.reads)-1].Header = map[string]string{"Authorization": "Bearer " + credential.Secret}
	}
}

const (
	roomsVersion = "?api-version=2025-03-13"
	emailVersion = "?api-version=2025-09-01"
	aFlat        = `{"propertyCategory": "apartment", "addressText": "1 Example Street", "totalArea": 64}`
)

func (w *writer) azure() {
	w.post("azure", "room", "/rooms"+roomsVersion, `{"participants": {"8:acs:host": {"role": "Presenter"}}}`)
	w.post("azure", "mail", "/emails:send"+emailVersion,
		`{"senderAddress": "shop@example.com", "content": {"subject": "Hello"}, "recipients": {"to": [{"address": "to@example.org"}]}}`)
	w.read("azure", "/rooms/{room}"+roomsVersion, "/rooms/{room}/participants"+roomsVersion, "/emails/operations/{mail}"+emailVersion)
}

func (w *writer) grem() {
	w.post("grem", "", "/valuation/express", aFlat)
	w.post("grem", "", "/objects/property", `{"title": "Two rooms by the park"}`)
	w.post("grem", "lead", "/leads", `{"source": "site"}`)
	w.post("grem", "", "/match/leads/{lead}/events", `{"type": "viewed"}`)
	w.write("", request{API: "grem", Path: "/uploads", Body: "a plan", Header: map[string]string{"Content-Type": "application/octet-stream"}}, false)
	w.write("", request{API: "grem", Path: "/chat/messages", Body: `{"clientMessageId": "first", "text": "Is it for sale?"}`}, false)
	w.read("grem", "/works", "/charges", "/objects", "/leads", "/match/leads/{lead}/events", "/uploads", "/chat/messages")
}

func (w *writer) stack(name string) {
	template := rig.ReadFile(w.t, "../ros/testdata/web.yaml")
	query := url.Values{"Action": {"CreateStack"}, "StackName": {name}, "ClientToken": {name}, "TemplateBody": {template}}
	w.write(name, request{API: "ros", Method: http.MethodGet, Path: query.Encode()}, true)
	for _, action := range []string{"GetStack", "ListStackResources", "ListStackEvents"} {
		w.read("ros", "Action="+action+"&StackId={"+name+"}")
	}
}

func (w *writer) ros() {
	w.stack("site")
	w.read("ros", "Action=ListStacks")
}

// running leaves work under way in three APIs.
func (w *writer) running() {
	w.hurried = true
	extend := w.post("cloud", "", "/volume/volumes/{volume}/actions/extend", `{"size_gb": 20}`)
	w.later("cloud", "/operations/"+extend.ID, `{"status": "succeeded"}`)
	w.later("cloud", "/volume/volumes/{volume}", `{"status": "in_use", "size_gb": 20}`)

	w.post("grem", "job", "/valuation/report", aFlat, "Prefer", "respond-async")
	w.read("grem", "/jobs/{job}")
	w.later("grem", "/jobs/{job}", `{"status": "succeeded"}`)

	w.stack("staging")
	w.advance(50 * time.Millisecond)
	w.later("ros", "Action=GetStack&StackId={staging}", `{"Status": "CREATE_COMPLETE"}`)
}
