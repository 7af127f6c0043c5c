package authority

import (
	"crypto/x509"
	"encoding/pem"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"software.sslmate.com/src/go-pkcs12"
)

// This file writes what makes a client trust the authority, beside all that it trusted before.

// replacingVariables each name a file that common runtimes and SDKs trust in place of the system's roots.
var replacingVariables = []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE"}

// nodeVariable names a file that Node trusts beside its own roots.
const nodeVariable = "NODE_EXTRA_CA_CERTS"

// systemBundles are where Debian, Red Hat, SUSE, and Alpine or macOS keep their roots. Go reads them, but does not
// give them out.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
}

const javaTrustStore = "trust.p12"

// TrustEnv returns the variables that make common runtimes and SDKs trust the authority.
func (a *Authority) TrustEnv() map[string]string { return maps.Clone(a.trustEnv) }

// JavaTrustStore is the path of a PKCS #12 file with no password. It has the authority and the system's roots.
func (a *Authority) JavaTrustStore() string { return filepath.Join(a.dir, javaTrustStore) }

func (a *Authority) writeTrust() error {
	own := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.signer.Leaf.Raw})
	bundles := map[string][]byte{
		"ONCEPLANE_CA_FILE": own,
		nodeVariable:        slices.Concat(own, certificatesIn(os.Getenv(nodeVariable))),
	}
	for _, variable := range replacingVariables {
		bundles[variable] = slices.Concat(own, certificatesIn(append([]string{os.Getenv(variable)}, systemBundles...)...))
	}
	a.trustEnv = map[string]string{}
	for variable, bundle := range bundles {
		a.trustEnv[variable] = filepath.Join(a.dir, strings.ToLower(variable)+".pem")
		if err := writePublic(a.trustEnv[variable], bundle); err != nil {
			return err
		}
	}
	store, err := pkcs12.Passwordless.EncodeTrustStoreEntries(trustStoreEntries(bundles["SSL_CERT_FILE"]), "")
	if err != nil {
		return err
	}
	if err := writePublic(a.JavaTrustStore(), store); err != nil {
		return err
	}
	return os.Chmod(a.dir, 0o755) //nolint:gosec // as for the files
}

// writePublic lets anyone read the file, since the command may run as another user, in a container.
func writePublic(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	return os.Chmod(path, 0o644) //nolint:gosec // it has no secret
}

// certificatesIn returns those of the first file that has any, as PEM. It leaves out all else, such as a key.
func certificatesIn(paths ...string) (certificates []byte) {
	for _, path := range paths {
		text, _ := os.ReadFile(path) // a file that cannot be read has none
		for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
			if strings.HasSuffix(block.Type, "CERTIFICATE") {
				certificates = append(certificates, pem.EncodeToMemory(block)...)
			}
		}
		if certificates != nil {
			break
		}
	}
	return certificates
}

// trustStoreEntries gives each certificate a name of its own. Java keeps only one of those that share a name.
func trustStoreEntries(bundle []byte) (entries []pkcs12.TrustStoreEntry) {
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err == nil {
			entries = append(entries, pkcs12.TrustStoreEntry{
				Cert:         certificate,
				FriendlyName: "root-" + strconv.Itoa(len(entries)),
			})
		}
	}
	return entries
}
