package onceplanetest_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/onceplanetest"
)

// createVolume is the code under test. It tries three times, and calls key for each attempt.
func createVolume(cloud *onceplanetest.Cloud, key func() string) (status int) {
	for range 3 {
		request, _ := http.NewRequest(http.MethodPost, cloud.ProjectURL+"/volume/volumes", strings.NewReader(`{"name": "data", "size_gb": 10}`))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", key())
		if response, err := cloud.Client().Do(request); err == nil {
			response.Body.Close()
			return response.StatusCode
		}
	}
	return 0
}

// The first response is lost. A client that keeps its key gets it again.
func Example() {
	t := new(fakeT) // in a test, its *testing.T
	defer t.end()

	cloud := onceplanetest.Start(t)
	cloud.Arm(onceplanetest.Fault{Operation: "createVolume", Kind: onceplanetest.DropAfter})

	key := rand.Text()
	fmt.Println(createVolume(cloud, func() string { return key }))
	cloud.RequirePass()
	// Output: 202
}

// A client that makes a new key for each attempt makes two volumes.
func ExampleCloud_Verdict() {
	t := new(fakeT)
	defer t.end()

	cloud := onceplanetest.Start(t)
	cloud.Arm(onceplanetest.Fault{Operation: "createVolume", Kind: onceplanetest.DropAfter})

	createVolume(cloud, rand.Text)
	verdict := cloud.Verdict()
	fmt.Println(verdict.Result, verdict.Findings[0].Rule, verdict.Findings[0].Requests)
	// Output: fail key-changed-on-retry [1 2]
}
