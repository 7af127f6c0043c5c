package secrettest

// JSONBodies returns forms for [Planter.Plant] that are JSON objects.
func JSONBodies() []string {
	return []string{
		`{"password": "{password:json}"}`,
		`{"user": {"Pwd":"{password:json}", "refresh_token": "{token}"}}`,
		`{"API Key": "{token}", "apiKeys": ["{token}", "{token}"]}`,
		`{"config": "{\"client_secret\": \"{token}\"}"}`,
		`{"password": {"value": "{password:json}"}}`,
		`{"env": [{"name": "DB_PASSWORD", "value": "{password:json}"}]}`,
		`{"query": "{ login(password: \"{token}\") }"}`,
		`{"url": "https://shop.test/p?a=1\u0026sig={password:url}"}`,
		`{"url": "postgres://ann:{password:url}@db.test/shop"}`,
		`{"url": "https:\/\/chat.test\/api\/webhooks\/1\/{token}"}`,
		`{"note": "use sk_live_{token} or ghp_{token} or eyJ{token}.{token}.{token}"}`,
		`{"card": {"billing": {"zip": "1"}, "number": "{token}"}}`,
		`{"pan": "{token}", "security_code": "{token}", "card_number": "{token}", "cvc": "{token}"}`,
		`{"note": "paid with {card:spaced}", "a": "{card}", "b": {card}, "c": [{card}, {card}]}`,
	}
}

// OtherBodies returns forms of other media types, and of a program's output.
func OtherBodies() []string {
	return []string{
		"user%5Bpassword%5D={password:url}&card[number]={token}&a=1",
		"payload=%7B%22token%22%3A%22{token}%22%7D&next=%2Fp%3Fapi_key%3D{token}",
		"<a><s:SecretAccessKey>{token} {token}</s:SecretAccessKey></a>",
		`<login password="{token} {token}"/>`,
		"--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n{password}\r\n--b--",
		"db:\n  password: {password}\n",
		"> Authorization: Bearer {token}\r\n> Cookie: a={token}; b={token}\r\n< X-Api-Key: {token}",
		"{'password': '{token} {token}'} { secret: '{token}' }",
		"12:00 INFO signed in, token: {token}, DB_PASSWORD={token} STRIPE_API_KEY={token}",
		"+ deploy --password {token} --api-key={token}",
		"-----BEGIN RSA PRIVATE KEY-----\n{token}\n-----END RSA PRIVATE KEY-----",
	}
}

// Paths returns forms that are a request's path and query.
func Paths() []string {
	return []string{
		"/key/{token}",
		"/v1/token/{token}/send",
		"/api/webhooks/1/{token}",
		"/services/T01234567A/B01234567A/{token}",
		"/bot123456:AA{token}{token}/send",
		"/cards/{card}",
		"/orders?api_key={password:url}&X-Amz-Signature={token}&code={token}",
	}
}

// Arguments returns forms that are parts of a command, with | between the arguments.
func Arguments() []string {
	return []string{
		"--password|{password}",
		"--db-password={password}",
		"-token|{token}",
		"--api-key|sk_live_{token}",
		"DB_PASSWORD={password}",
		"--env=STRIPE_KEY={password}",
		"-Dspring.datasource.password={password}",
		"postgres://u:{password:url}@db.test/shop",
		"curl|-u|bob:{password}",
		"--user=bob:{password}",
		"-H|Authorization: Bearer {token}",
		"-H|X-Api-Key:{token}",
		"--header=Cookie: sid={token}",
		"-d|{\"password\": \"{password:json}\"}",
		"mysql|-p{password}",
		"https://hooks.slack.com/services/T0/B0/{token}",
		"sh|-c|" + ShellLine,
	}
}

// ShellLine is a form for a shell, which does nothing.
const ShellLine = `PGPASSWORD={token} true; true --password '{password}' && true mysql -p'{password}' --token="{token}"; ` +
	`true curl -u 'bob:{password}' -H "Authorization: Basic {token}" redis://:{token}@db.test`

// Variables returns forms of NAME=VALUE.
func Variables() []string {
	return []string{
		"SHOP_PASSWORD={password}",
		"STRIPE_KEY_2={token}",
		"ANYTHING=sk_live_{token}",
		"DATABASE=postgres://u:{password:url}@db.test/shop",
		"CONNECTION=host=db.test password={token}",
		"CHAT=https://discord.test/api/webhooks/1/{token}",
		"ALERT_WEBHOOK_URL=https://chat.test/{token}",
		"HEADER=Bearer {token}",
	}
}

// Ordinary is a JSON object with no secret, and with much that comes close.
const Ordinary = `{"id": 4111111111111111, "order": "ord_NffrFeUfNVxHib", "at": 1767225600008, "micros": 1767225600000004, ` +
	`"snowflake": 1234567890123456785, "ean": "4006381333931", "uuid": "42424242-4242-4242-4242-424242424242", ` +
	`"ratio": 0.4242424242424242, "ClientToken": "c-1234567", "idempotency key": "k-1234567", "next_page_token": "n", ` +
	`"max_tokens": 5, "secret_version": 2, "author": "ann@shop.test", "company": "Panel", "tags": [{"Key": "team"}], ` +
	`"links": ["/tokens/tok_1234567", "/token/refresh", "/keys/17", "/api/webhooks/1/deliveries", "/auth/v1beta1"], ` +
	`"error": "invalid token: expired", "tokens": [{"a": 1}], "url": "http://shop.test/?token=", "public_key": "ssh-rsa A"}`
