package core

import (
	"fmt"
	"strings"

	"github.com/onceplane/onceplane/resources/api"
)

// Describe names a resource in a message: volume "data" (its id).
func Describe(resourceType string, r *api.Resource) string {
	return fmt.Sprintf("%s %q (%s)", noun(resourceType), r.Name, r.ID)
}

func noun(resourceType string) string { return strings.ReplaceAll(resourceType, "_", " ") }
