package mock_test

import (
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
)

// rolesOf has, by each operation's route, its role and the collection that holds its objects, with their id.
func rolesOf(spec *openapi.Spec) map[string]string {
	roles := map[string]string{}
	for _, op := range spec.Operations {
		role := string(op.Role)
		if op.Collection != nil {
			role += " " + op.Collection.Primary.Path
			for _, id := range op.Collection.IDs {
				role += " " + id.Member
			}
		}
		roles[op.Method+" "+op.Path] = strings.TrimSpace(role)
	}
	return roles
}

const ownVolumes = "/api/v1/scopes/{project_id}/volume/volumes"

var ownRoles = []string{
	"POST " + ownVolumes + ": create " + ownVolumes + " id",
	"DELETE " + ownVolumes + "/{id}: delete " + ownVolumes + " id",
}

// knownRoles are what the operations of each published document do in its API. They are not taken from the mock.
var knownRoles = map[string][]string{
	"petstore.yaml": {
		"POST /pet: create /pet id",
		"PUT /pet: update /pet id",
		"GET /pet/findByStatus: read /pet id",
		"GET /user/{username}: get /user username",
		"POST /pet/{petId}/uploadImage: action",
	},
	"hetzner.json": {
		"POST /servers: create /servers id",
		"PUT /servers/{id}: update /servers id",
		"POST /servers/{id}/actions/reboot: action",
		"GET /servers/{id}/actions: list /actions id",
		"GET /pricing: read",
	},
	"digitalocean.tar.gz": {
		"POST /v2/droplets: create /v2/droplets id",
		"DELETE /v2/droplets: delete /v2/droplets id",
		"GET /v2/domains/{domain_name}: get /v2/domains name",
		"PATCH /v2/domains/{domain_name}/records/{domain_record_id}: update /v2/domains/{domain_name}/records id",
		"GET /v2/regions: list /v2/regions",
	},
	"square.json": {
		"POST /v2/payments: create /v2/payments id",
		"POST /v2/customers/search: read /v2/customers id",
		"POST /v2/orders/calculate: read",
		"POST /v2/payments/{payment_id}/cancel: action",
		"DELETE /v2/customers/{customer_id}: delete /v2/customers id",
	},
	"paypal-orders.json": {
		"POST /v2/checkout/orders: create /v2/checkout/orders id",
		"PATCH /v2/checkout/orders/{id}: update /v2/checkout/orders id",
		"POST /v2/checkout/orders/{id}/capture: action",
	},
	"twilio-conversations.yaml": {
		"POST /v1/Conversations: create /v1/Conversations sid",
		"POST /v1/Conversations/{Sid}: update /v1/Conversations sid",
		"GET /v1/Conversations/{ConversationSid}/Messages: list /v1/Conversations/{ConversationSid}/Messages sid",
		"POST /v1/Configuration: update /v1/Configuration",
	},
	"openai.yaml": {
		"POST /files: create /files id",
		"POST /vector_stores/{vector_store_id}: update /vector_stores id",
		"POST /vector_stores/{vector_store_id}/search: read",
		"POST /batches/{batch_id}/cancel: action",
		"GET /models: list /models id",
	},
	"netlify.yaml": {
		"POST /sites: create /sites id",
		"POST /sites/{site_id}/deploys: create /deploys id",
		"PATCH /sites/{site_id}: update /sites id",
		"POST /deploys/{deploy_id}/lock: action",
	},
	"stripe.yaml": {
		"POST /v1/customers: create /v1/customers id",
		"POST /v1/customers/{customer}: update /v1/customers id",
		"GET /v1/customers/search: read /v1/customers id",
		"POST /v1/charges/{charge}/refunds: create /v1/refunds id",
		"POST /v1/payment_intents/{intent}/confirm: action",
		"GET /v1/promotion_codes/{promotion_code}: get /v1/promotion_codes id",
		"POST /v1/disputes/{dispute}: update /v1/disputes id",
	},
	"docker.yaml": {
		"POST /containers/create: create /containers Id",
		"GET /containers/json: list /containers Id",
		"GET /containers/{id}/json: get /containers Id",
		"DELETE /containers/{id}: delete /containers Id",
		"POST /containers/{id}/restart: action",
		"GET /volumes/{name}: get /volumes Name",
	},
}
