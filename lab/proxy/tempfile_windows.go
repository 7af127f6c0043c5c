package proxy

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createTempFile returns a file that the system deletes when it is closed, however the process ends.
func createTempFile() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "onceplane-body-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
