// This program takes a volume through its life with the client that oapi-codegen makes of the spec.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"
)

const project = "demo"

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	client := must(NewClientWithResponses(os.Getenv("ONCEPLANE_URL"), WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer pc_local")
		return nil
	})))
	wait := func(op *Operation) string {
		for op.Status == "running" {
			time.Sleep(10 * time.Millisecond)
			op = must(client.GetOperationWithResponse(ctx, project, op.Id)).JSON200
		}
		if op.Error != nil {
			log.Fatal(op.Error.Message)
		}
		return op.ResourceId
	}

	id := wait(must(client.CreateVolumeWithResponse(ctx, project,
		&CreateVolumeParams{IdempotencyKey: rand.Text()}, VolumeCreate{Name: "data", SizeGb: 10})).JSON202)
	read := must(client.GetVolumeWithResponse(ctx, project, id, nil))
	fmt.Println("created", read.JSON200.Name, read.JSON200.Status)

	rename := func() *UpdateVolumeResponse {
		return must(client.UpdateVolumeWithResponse(ctx, project, id,
			&UpdateVolumeParams{IfMatch: read.HTTPResponse.Header.Get("ETag")}, VolumeUpdate{Name: new("renamed")}))
	}
	fmt.Println("updated", rename().JSON200.Name)
	fmt.Println("stale", rename().ApplicationproblemJSON412.Code)

	wait(must(client.DeleteVolumeWithResponse(ctx, project, id, nil)).JSON202)
	fmt.Println("deleted", must(client.GetVolumeWithResponse(ctx, project, id, nil)).StatusCode())
}
