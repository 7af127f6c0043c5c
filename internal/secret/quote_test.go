package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/secret"
)

func TestACommandHasAVariableInPlaceOfEachSecret(t *testing.T) {
	for arguments, want := range map[string]string{
		"app|--password|abc|--name|abc":                  `app --password "$PASSWORD" --name abc`,
		"app|--password=a b|--db-password|c":             `app --password="$PASSWORD" --db-password "$DB_PASSWORD"`,
		"app|--token|a|--token|b|--pwd|c":                `app --token "$TOKEN" --token "$TOKEN_2" --pwd "$PWD_2"`,
		"app|sk_live_12345678":                           `app "$API_KEY"`,
		"env|DB_PASSWORD=a;b|app":                        `env DB_PASSWORD="$DB_PASSWORD" app`,
		"docker|run|--env=STRIPE_KEY=x|-u|10:10|-p80:80": `docker run --env=STRIPE_KEY="$STRIPE_KEY" -u 10:10 -p80:80`,
		"psql|postgres://u:p@w@db.test/x":                `psql postgres://u:"$PASSWORD"@db.test/x`,
		"curl|-u|bob:pw|-H|Authorization: Bearer x":      `curl -u bob:"$PASSWORD" -H 'Authorization: Bearer '"$AUTHORIZATION"`,
		"curl|-d|password=x&name=bob":                    `curl -d password="$PASSWORD"'&name=bob'`,
		"mysql|-pabc|shop":                               `mysql -p"$PASSWORD" shop`,
		"sh|-c|PGPASSWORD=x psql; mysql -p'a b' shop":    `sh -c PGPASSWORD="$PGPASSWORD"' psql; mysql -p'"'"''"$PASSWORD"''"'"' shop'`,
		"app|https://chat.test/api/webhooks/1/aB3dE5fG":  `app https://chat.test/api/webhooks/1/"$WEBHOOK"`,

		`sh|-c|curl -H "${LOGIN:-Authorization: Bearer token-of-ann}"`: `sh -c 'curl -H "${LOGIN:-Authorization: Bearer '"$AUTHORIZATION"'}"'`,
		`sh|-c|curl -H "Authorization: Bearer $TOKEN" --password $PW`:  `sh -c 'curl -H "Authorization: Bearer $TOKEN" --password $PW'`,
		"app|--token|{token}|--password-file|p|--idempotency-key|k|":   `app --token '{token}' --password-file p --idempotency-key k ''`,
	} {
		assert.Equal(t, want, secret.NewMasker().QuoteCommand(strings.Split(arguments, "|")))
	}
}

func TestAVariableThatHoldsASecretKeepsItsName(t *testing.T) {
	for variable, want := range map[string]string{
		"API_KEY=it's secret":                        `API_KEY="$API_KEY"`,
		"DATABASE=postgres://u:pw@db.test/x":         `DATABASE="$DATABASE"`,
		"DB=host=db.test password=pw":                `DB="$DB"`,
		"ALERT_HOOK=https://chat.test/a1B2c3D4e5F6g": `ALERT_HOOK="$ALERT_HOOK"`,
		"WEBHOOK_URL=http://app.test/hooks/payments": `WEBHOOK_URL=http://app.test/hooks/payments`,
		"KEY_FILE=id.pem":                            `KEY_FILE=id.pem`,
		"USE_AUTH=true":                              `USE_AUTH=true`,
		"API_TOKEN={token}":                          `'API_TOKEN={token}'`,
	} {
		assert.Equal(t, want, secret.NewMasker().QuoteVariable(variable))
	}
}

func TestANotedSecretIsHiddenAndQuotedElsewhere(t *testing.T) {
	m := secret.NewMasker()
	m.NoteVariable("SHOP_KEY=a b/c&d")
	m.NoteShell("curl -u bob:hunter2 http://shop.test")

	assert.Equal(t, "bob *** *** *** ***", m.Hide(`bob hunter2 a+b%2Fc%26d a%20b/c%26d a b\/c\u0026d`))
	quoted := m.Quote("x=a b/c&d")
	assert.Equal(t, `x="$SHOP_KEY"`, quoted)
	assert.Equal(t, []secret.Variable{{Name: "SHOP_KEY", Value: "a b/c&d"}}, m.VariablesIn(quoted))
}
