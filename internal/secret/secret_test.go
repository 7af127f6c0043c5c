package secret_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/secret/secrettest"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestSecretsAreMaskedAndOtherTextIsNot(t *testing.T) {
	for text, want := range map[string]string{
		`{"name":"a","secret":"s3\"cret","n":1}`:      `{"name":"a","secret":"***","n":1}`,
		`{"signing_secret" : "whsec_1", "key":"abc"}`: `{"signing_secret" : "***", "key":"***"}`,
		`{"token":"cut sho`:                           `{"token":"***`,
		`Signature=a%2Fb&ClientToken=k&api_key=x`:     `Signature=***&ClientToken=k&api_key=***`,
		`{"url":"http://h/?access_token=x","n":1}`:    `{"url":"http://h/?access_token=***","n":1}`,
		`{"user_data":"#!/bin/sh\nPASS=x"}`:           `{"user_data":"***"}`,
		`TemplateBody={"a": "b c"}&StackName=s`:       `TemplateBody=***&StackName=s`,
		`a=1&Parameters.1.ParameterValue=x&b=2`:       `a=1&Parameters.1.ParameterValue=***&b=2`,
		`{"cvc": 123, "card": {"number": 1234}}`:      `{"cvc": "***", "card": {"number": "***"}}`,
		`amex 3782 822463 10005, 4242424242424241`:    `amex ***, 4242424242424241`,
		`password: is required.`:                      `password: is required.`,
		"bc\nde\n-----END PRIVATE KEY-----\nok":       "***\nok",
		`/key/hunter2/send`:                           `/key/***/send`,
	} {
		assert.Equal(t, want, secret.Hide(text))
	}
	const plain = `{"name":"secret","public_key":"ssh-ed25519 A","secret_version":2,"Tags":[{"Key":"k"}]} &SignatureNonce=n&Tags.1.Key=k`
	assert.Equal(t, plain, secret.Hide(plain))
}

const seeds = 100

func TestNoPlantedSecretIsLeftInAText(t *testing.T) {
	for seed := range uint64(seeds) {
		p := secrettest.New(seed)
		for _, text := range p.PlantEach(slices.Concat(secrettest.JSONBodies(), secrettest.OtherBodies(), secrettest.Paths())) {
			hidden := secret.Hide(text)
			require.Empty(t, p.Leaks(hidden), "seed %d", seed)
			require.Equal(t, json.Valid([]byte(text)), json.Valid([]byte(hidden)), hidden)
			require.Equal(t, hidden, secret.Hide(hidden))
		}
		cutShort := p.Plant(`{"a": 1, "password": "{password:json}`)
		for end := range len(cutShort) {
			require.Empty(t, p.Leaks(secret.Hide(cutShort[:end])), "seed %d", seed)
		}
	}
}

func TestOrdinaryIDsAndNamesStayReadable(t *testing.T) {
	assert.Equal(t, secrettest.Ordinary, secret.NewMasker().Hide(secrettest.Ordinary))
}

func TestASecretIsHiddenWhereItComesBackInAnyEscapes(t *testing.T) {
	for seed := range uint64(seeds) {
		p := secrettest.New(seed)
		seen := p.Plant("{password}")
		given := p.Plant("{password}")
		m := secret.NewMasker()
		m.Hide("password=" + url.QueryEscape(seen))
		m.NoteCommand([]string{"app", "--password", given})
		for _, value := range []string{seen, given} {
			for _, text := range []string{value, url.QueryEscape(value), url.PathEscape(value), secrettest.InJSON(value)} {
				require.Equal(t, "got ***.", m.Hide("got "+text+"."), "seed %d: %s", seed, text)
			}
			require.Equal(t, "got ***…", m.Hide("got "+value[:8]+"…"))
		}
	}
}

func TestAQuotedCommandHasNoSecretAndAShellGivesItBack(t *testing.T) {
	testenv.Program(t, "sh")
	for seed := range uint64(seeds / 4) {
		p := secrettest.New(seed)
		command := strings.Split(strings.Join(p.PlantEach(secrettest.Arguments()), "|"), "|")
		line := p.Plant(secrettest.ShellLine)
		variables := p.PlantEach(secrettest.Variables())

		m := secret.NewMasker()
		var words []string
		for _, variable := range variables {
			m.NoteVariable(variable)
			words = append(words, m.QuoteVariable(variable))
		}
		m.NoteShell(line)
		m.NoteCommand(command)
		quoted := strings.Join(append(words, m.Quote(line), m.QuoteCommand(command)), " ")
		given := slices.Concat(variables, []string{line}, command)
		require.Empty(t, p.Leaks(quoted), "seed %d", seed)
		require.Empty(t, p.Leaks(m.Hide(strings.Join(given, " "))), "seed %d", seed)

		shell := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+quoted)
		for _, v := range m.VariablesIn(quoted) {
			shell.Env = append(shell.Env, v.Name+"="+v.Value)
		}
		output, err := shell.Output()
		require.NoError(t, err)
		require.Equal(t, strings.Join(given, "\n")+"\n", string(output))
	}
}

func TestALogHasNoSecret(t *testing.T) {
	var log bytes.Buffer
	logger := secret.Logger(slog.New(slog.NewTextHandler(&log, nil))).With("path", "/key/hunter2")
	logger.Error("got sk_live_12345678", "error", errors.New("dial postgres://u:pw@db.test"), "status", 500)
	assert.Contains(t, log.String(), `msg="got ***" path=/key/*** error="dial postgres://u:***@db.test" status=500`)
}

func FuzzAnyTextCanBeHiddenAndQuoted(f *testing.F) {
	for _, text := range secrettest.New(1).PlantEach(slices.Concat(secrettest.JSONBodies(), secrettest.OtherBodies(), secrettest.Arguments())) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := secret.NewMasker()
		m.NoteVariable(text)
		m.NoteCommand(strings.Split(text, "|"))
		m.Note("hunter2")
		assert.NotContains(t, m.Hide(text+"hunter2")+m.Quote("hunter2"+text), "hunter2")
	})
}

// BenchmarkHide is what the proxy does to a body, once it knows as many secrets as it can.
func BenchmarkHide(b *testing.B) {
	m := secret.NewMasker()
	for i := range 256 {
		m.See(fmt.Sprint("signature-", i))
	}
	body := `{"id": "ord_1234", "customer": "cus_NffrFeUfNVxHib", "created": 1767225600008, "items": [` +
		strings.Repeat(`{"sku": "A-1", "name": "A thing", "quantity": 2}, `, 5) + `{}]`
	for name, text := range map[string]string{"plain": body + "}", "secret": body + `, "client_secret": "pi_1_secret_2"}`, "path": "/v1/orders"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Hide(text)
			}
		})
	}
}
