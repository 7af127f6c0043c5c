//go:build !windows

package proxy

import (
	"errors"
	"os"
)

// createTempFile returns a file that has no name. So the system frees it when it is closed, however the process ends.
func createTempFile() (*os.File, error) {
	file, err := os.CreateTemp("", "onceplane-body-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
