package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// A destination is what a report's path leads to.
type destination struct {
	// path is absolute and free of links, unless it is a stream's.
	path string
	// isStream is true of a pipe, a terminal and this process's own output. Those are added to, and not replaced.
	isStream bool
	// own is standard output or standard error, if it is one of them.
	own *os.File
}

// destination returns an error if a report would destroy what is at the path.
func (f file) destination() (destination, error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return destination{}, err
	case ownOutput(info) != nil:
		return destination{path: f.path, isStream: true, own: ownOutput(info)}, nil
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0:
		return destination{path: f.path, isStream: true}, nil
	case !info.Mode().IsRegular():
		return destination{}, fmt.Errorf("%s is a folder or a device; name a file", f.path)
	case info.Size() > 0:
		if err := f.requireEarlierReport(); err != nil {
			return destination{}, err
		}
	}
	path, err := followLinks(f.path)
	return destination{path: path}, err
}

func ownOutput(info fs.FileInfo) *os.File {
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		own, err := output.Stat()
		if err == nil && os.SameFile(info, own) {
			return output
		}
	}
	return nil
}

func (f file) requireEarlierReport() error {
	const longestStart = 64 << 10
	existing, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer existing.Close()
	start, err := io.ReadAll(io.LimitReader(existing, longestStart))
	if err != nil {
		return err
	}
	if !f.start.Match(start) {
		return fmt.Errorf("%s is not an earlier %s report of Onceplane's, so it is not replaced; name another file, "+
			"or delete that one",
			f.path, f.name)
	}
	return nil
}

// followLinks returns the absolute path of the file that a write to the path would reach. That file need not exist,
// but its folder must.
func followLinks(path string) (string, error) {
	folder, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(folder + ".")
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(folder) {
		if folder, err = fromWorkingFolder(folder); err != nil {
			return "", err
		}
	}
	path = filepath.Join(folder, name)
	target, notALink := os.Readlink(path)
	if notALink != nil {
		return path, nil //nolint:nilerr // it is the file itself
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return followLinks(target) // the caller's Stat has ruled out a loop
}

// fromWorkingFolder is filepath.Abs, for a working folder that may itself be reached through a link.
func fromWorkingFolder(path string) (string, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(working + string(filepath.Separator) + path)
}

func (d destination) write(text []byte) error {
	if !d.isStream {
		return maybe.WriteFile(d.path, text, 0o666) // by a rename, except on Windows
	}
	if d.own != nil {
		_, err := d.own.Write(text)
		return err
	}
	stream, err := os.OpenFile(d.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(text)
	return errors.Join(err, stream.Close())
}
