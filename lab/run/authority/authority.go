// Package authority is a certificate authority that lasts for one check. Its key signs one certificate and is
// then forgotten, and no key is ever in a file. It imports nothing else of this module.
package authority

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"time"
)

// An Authority has signed a server's certificate, and has its own in a file for clients to trust.
type Authority struct {
	Server tls.Certificate
	file   string
}

// New makes an authority, and a certificate for the loopback names and the given hosts. Call Close to remove its file.
func New(hosts ...string) (*Authority, error) {
	from, until := time.Now().Add(-time.Hour), time.Now().Add(7*24*time.Hour)
	own := &x509.Certificate{
		Subject: pkix.Name{CommonName: "onceplane check"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
	}
	signer, err := issue(own, nil)
	if err != nil {
		return nil, err
	}
	server := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, NotBefore: from, NotAfter: until,
		BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range append([]string{"localhost", "127.0.0.1", "::1"}, hosts...) {
		if address := net.ParseIP(host); address != nil {
			server.IPAddresses = append(server.IPAddresses, address)
		} else if host != "" {
			server.DNSNames = append(server.DNSNames, host)
		}
	}
	issued, err := issue(server, signer)
	if err != nil {
		return nil, err
	}

	file, err := os.CreateTemp("", "onceplane-ca-*.pem")
	if err != nil {
		return nil, err
	}
	a := &Authority{Server: *issued, file: file.Name()}
	// It is public, and the command may run as another user, in a container.
	err = errors.Join(pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: signer.Leaf.Raw}), file.Chmod(0o644), file.Close())
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// issue makes a key and its certificate. With no signer, it signs itself.
func issue(template *x509.Certificate, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// Env names the authority's file in the variables that common runtimes and SDKs read.
func (a *Authority) Env() map[string]string {
	env := map[string]string{}
	for _, name := range []string{"ONCEPLANE_CA_FILE", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE"} {
		env[name] = a.file
	}
	return env
}

// Close removes the file.
func (a *Authority) Close() error { return os.Remove(a.file) }
