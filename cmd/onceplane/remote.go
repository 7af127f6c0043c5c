package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
)

const defaultURL = "http://127.0.0.1:8470"

// remoteFlags are those of every command that works on a sandbox of a running server.
type remoteFlags struct {
	URL        string `default:"http://127.0.0.1:8470" help:"The running server."`
	Sandbox    string `default:"default" predictor:"sandbox" help:"The sandbox's id or name."`
	AdminToken string `placeholder:"TOKEN" help:"The server's admin token, if it has one."`
	JSON       bool   `name:"json" env:"-" help:"Print JSON, as the admin API has it."`
}

func (f *remoteFlags) sandbox() *remote.Sandbox {
	return remote.NewServer(cmp.Or(f.URL, defaultURL), f.AdminToken).Sandbox(cmp.Or(f.Sandbox, "default"))
}

// show prints a call's response as JSON or as text. If the call failed it returns that, as [trouble].
func show[T any](f *remoteFlags, answer T, err error, text func(T) string) error {
	switch {
	case err != nil:
	case f.JSON:
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(answer)
	default:
		_, err = fmt.Print(text(answer))
	}
	return trouble(err)
}

// saying is the text of a response that has nothing to tell but its success.
func saying[T any](sentence string) func(T) string { return func(T) string { return sentence + "\n" } }
