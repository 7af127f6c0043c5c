package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A contender is a server that can be started on a loopback port, with its logging off.
type contender struct {
	name    string
	command func(port string) []string
	// create is the request that shows that it has started.
	create workload
}

// with is the contender with more flags, under another name.
func (c contender) with(name string, flags ...string) contender {
	return contender{name, func(port string) []string { return withFlags(c.command(port), flags) }, c.create}
}

func onceplane(name, binary string) contender {
	return contender{name, func(port string) []string {
		return []string{binary, "--addr=127.0.0.1:" + port, "--log-level=error", "--max-memory=16GiB"}
	}, create}
}

func (o *options) inMemory() contender { return onceplane("Onceplane, memory", o.Binary) }

func (o *options) onFile() contender { return o.withFile(o.inMemory(), "Onceplane, file") }

// withFile is a build of Onceplane that gets a new database at each start.
func (o *options) withFile(c contender, name string) contender {
	return contender{name, func(port string) []string {
		return append(c.command(port), "--db="+filepath.Join(o.dir, fmt.Sprint(time.Now().UnixNano(), ".db")))
	}, create}
}

// ownAPI is Onceplane with the user's own API on the port: an upstream or a spec, as the flag says.
func (o *options) ownAPI(name, flag string, create workload) contender {
	return contender{name, func(port string) []string {
		return append(o.inMemory().command("0"), "--api-addr=127.0.0.1:"+port, flag)
	}, create}
}

func prism(spec string, create workload) contender {
	return contender{"Prism", func(port string) []string {
		return []string{"node", filepath.Join(nodeModules, "@stoplight/prism-cli/dist/index.js"),
			"mock", spec, "--host=127.0.0.1", "--port=" + port, "--verboseLevel=silent"}
	}, create}
}

func (o *options) oneOperationSpec() string { return filepath.Join(o.dir, "one-operation.json") }

func (o *options) wireMock() contender {
	return contender{"WireMock", func(port string) []string {
		return []string{"java", "-jar", filepath.Join(nodeModules, "wiremock/build/wiremock-standalone-3.13.2.jar"),
			"--bind-address=127.0.0.1", "--port=" + port, "--root-dir=" + o.dir,
			"--no-request-journal", "--disable-request-logging", "--disable-banner"}
	}, create}
}

// bare is this program as a server; see [serveBare].
func bare() contender {
	return contender{"bare server", func(port string) []string { return []string{os.Args[0], "--bare=127.0.0.1:" + port} }, create}
}

// withFlags adds flags, as --name=value, to a command. Each takes the place of an earlier one of its name.
func withFlags(command, flags []string) []string {
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		command = slices.DeleteFunc(command, func(word string) bool { return strings.HasPrefix(word, name+"=") })
	}
	return append(command, flags...)
}
