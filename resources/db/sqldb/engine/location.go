package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// No error in this file repeats the location that it refuses, as that may hold a password.

const (
	postgresForm = "postgres://USER:PASSWORD@HOST:5432/DATABASE"
	eitherForm   = "give a SQLite file's path, such as ./cloud.db, or a URL such as " + postgresForm
)

// notPaths are the ways in which other programs name a database. Each would otherwise become a file of that name.
var notPaths = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{
		regexp.MustCompile(`(?i)^['"\s]*((file|sqlite3?):/*)?:memory:|[?&]mode=memory`),
		"memory is the default, so leave the database out; to keep the data, " + eitherForm,
	},
	{
		regexp.MustCompile(`(?i)^['"\s]*(jdbc:)?(file|sqlite3?):|\?\w+=`),
		"a URI or its options cannot name a file; " + eitherForm,
	},
	{
		regexp.MustCompile(`(?i)(^|['"\s;])(host|hostaddr|port|dbname|database|user|service|server|data source)\s*=` +
			`|(password|pwd)\s*=`),
		"KEY=VALUE settings are not supported; " + eitherForm,
	},
	{
		// Any scheme, a mistyped one, HOST:PORT or USER:PASSWORD@HOST. One letter before a colon is a Windows drive.
		regexp.MustCompile(`(?i)://|^['"\s]*([a-z0-9][\w+.@-]+:|postgres(ql)?;?//)|:[^/\\]*@`),
		"only SQLite and PostgreSQL are supported, and this is the form of neither; " + eitherForm,
	},
}

func isPostgresURL(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// checkPath refuses a location that was not meant as a file's path.
func checkPath(location string) error {
	for _, form := range notPaths {
		if form.pattern.MatchString(location) {
			return errors.New("database: " + form.advice)
		}
	}
	return nil
}

var errPostgresURL = errors.New("database: the URL or one of its options is malformed; write it as " +
	postgresForm + "?sslmode=require, with %40 for an @ and %2F for a / in the password")

// parsePostgresURL hides the errors of pgx, which quote the URL.
func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	cfg, err := pgx.ParseConfig(url)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("database: a certificate, key or service file of the URL cannot be read: %w", unread.Err)
	}
	if err != nil {
		return nil, errPostgresURL
	}
	// A wrong separator moves the password into one of these names, and a failure to connect would show it.
	for _, name := range []string{cfg.Host, cfg.Database, cfg.User} {
		hasSeparator := strings.Contains(name, "=") || strings.Contains(name, "@") && name != cfg.User
		if hasSeparator && strings.Contains(url, name) { // an escaped one is meant
			return nil, errPostgresURL
		}
	}
	return cfg, nil
}
