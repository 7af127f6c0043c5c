// Package authority is a certificate authority that lasts as long as one check or one server. Its keys are in memory
// alone, and its files have only what clients are to trust. It imports nothing else of this module.
package authority

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"os"
	"time"
)

// lifetime is within what every client takes of a server's certificate.
const lifetime = 365 * 24 * time.Hour

// An Authority is safe for concurrent use.
type Authority struct {
	signer *tls.Certificate
	dir    string
	// trustEnv names a file in dir, by each variable.
	trustEnv map[string]string
}

// New makes an authority, and writes the files that make clients trust it. Call Close to remove them.
func New() (*Authority, error) {
	now := time.Now()
	signer, err := issue(&x509.Certificate{
		// A client may trust several, and tells them apart by their names.
		Subject:               pkix.Name{CommonName: "Onceplane temporary authority " + rand.Text()[:8]},
		NotBefore:             now.Add(-time.Hour),
		NotAfter:              now.Add(lifetime),
		IsCA:                  true,
		BasicConstraintsValid: true,
		MaxPathLenZero:        true,
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "onceplane-ca-")
	if err != nil {
		return nil, err
	}
	a := &Authority{signer: signer, dir: dir}
	if err := a.writeTrust(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Issue makes a server's certificate for these names and addresses. It leaves out one that is empty.
func (a *Authority) Issue(hosts ...string) (*tls.Certificate, error) {
	server := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Onceplane"},
		NotBefore:             a.signer.Leaf.NotBefore,
		NotAfter:              a.signer.Leaf.NotAfter,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		address := net.ParseIP(host)
		switch {
		case address != nil:
			server.IPAddresses = append(server.IPAddresses, address)
		case host != "":
			server.DNSNames = append(server.DNSNames, host)
		}
	}
	return issue(server, a.signer)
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

// Close removes the files. It does nothing to a nil authority.
func (a *Authority) Close() error {
	if a == nil {
		return nil
	}
	return os.RemoveAll(a.dir)
}
