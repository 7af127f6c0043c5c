package report_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run"
)

// pathsFor asks for one format, by its flag's name.
var pathsFor = map[string]func(path string) report.Paths{
	"json":  func(path string) report.Paths { return report.Paths{JSON: path} },
	"junit": func(path string) report.Paths { return report.Paths{JUnit: path} },
	"html":  func(path string) report.Paths { return report.Paths{HTML: path} },
}

func stoppedBy(t *testing.T, obstacle string) *run.Report {
	t.Helper()
	method, err := check.New(check.Options{Options: run.Options{Command: []string{"./client"}, Jobs: 1}})
	require.NoError(t, err)
	stopped := run.NewReport(method.Profile())
	stopped.Obstacle = obstacle
	return stopped
}

func save(t *testing.T, paths report.Paths, obstacle string) error {
	t.Helper()
	files, err := report.NewFiles(paths)
	if err != nil {
		return err
	}
	stopped := stoppedBy(t, obstacle)
	require.NoError(t, files.Begin(stopped.Method))
	return files.Save(stopped)
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestAReportReplacesOnlyAnEmptyFileOrAReportOfItsFormat(t *testing.T) {
	earlier := map[string]string{"": ""} // the format of each text
	for format := range pathsFor {
		earlier[read(t, "testdata/release/"+format)] = format
	}
	for _, text := range []string{
		"#!/bin/sh\ncurl $ONCEPLANE_URL\n",
		`{"openapi": "3.1.0"}`,
		`{"result": "pass", "findings": []}`,
		`<?xml version="1.0"?><testsuites><testsuite name="pytest"/></testsuites>`,
		"<!doctype html><html><head><title>Home</title>",
	} {
		earlier[text] = "the user's"
	}
	for format, paths := range pathsFor {
		for text, kind := range earlier {
			path := fileWith(t, text)
			err := save(t, paths(path), "a new reason")
			if kind == format || kind == "" {
				require.NoError(t, err)
				assert.Contains(t, read(t, path), "new reason")
			} else {
				require.ErrorContains(t, err, "--"+format+": "+path+" is not an earlier")
				assert.Equal(t, text, read(t, path))
			}
		}
	}
}

func TestAFileThatTheCommandMadeMeanwhileStays(t *testing.T) {
	path := fileWith(t, "")
	files, err := report.NewFiles(report.Paths{JUnit: path})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte("the suite's own report"), 0o600))

	require.ErrorContains(t, files.Save(stoppedBy(t, "a reason")), "is not an earlier JUnit report")
	assert.Equal(t, "the suite's own report", read(t, path))
}

func TestLinksAreFollowedAndKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a link needs a privilege")
	}
	dir := t.TempDir()
	target := filepath.Join(dir, "target")
	link := filepath.Join(dir, "link")
	require.NoError(t, os.Symlink("target", link))
	t.Chdir(dir)

	require.ErrorContains(t, save(t, report.Paths{JSON: link, HTML: "./target"}, "a reason"), "--json and --html name the same file")
	assert.NoFileExists(t, target)

	require.NoError(t, save(t, report.Paths{JSON: link}, "a reason"))
	assert.Contains(t, read(t, target), "a reason")
	_, err := os.Readlink(link)
	assert.NoError(t, err)
}

func TestAReaderOfTheOldReportNeverSeesAPartOfTheNewOne(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced")
	}
	old := read(t, "testdata/release/json")
	path := fileWith(t, old)
	reader, err := os.Open(path)
	require.NoError(t, err)
	defer reader.Close()

	require.NoError(t, save(t, report.Paths{JSON: path}, "a reason"))
	seen, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, old, string(seen))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestAPipeGetsOnlyTheFinalReport(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe has no path")
	}
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer reader.Close()

	require.NoError(t, save(t, report.Paths{JSON: "/dev/fd/" + strconv.Itoa(int(writer.Fd()))}, "a reason"))
	require.NoError(t, writer.Close())
	got, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.JSONEq(t, `{"result": "inconclusive", "reason": "a reason", "runs": [], "executions": 0, "untested": []}`, string(got))
}
