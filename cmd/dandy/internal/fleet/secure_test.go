//go:build !js

package fleet

import (
	"crypto/tls"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func keep(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// credentials returns the file of a new user of an account.
func credentials(t *testing.T, account nkeys.KeyPair) string {
	user := must(nkeys.CreateUser())
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	return keep(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))
}

// hostedServer is a NATS server as a provider runs one: with TLS, an operator, and
// an account whose streams must each have a size, and a small one.
func hostedServer(t *testing.T) Options {
	operator, system, account := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	limited, accounts := jwt.NewAccountClaims(must(account.PublicKey())), new(natsserver.MemAccResolver)
	limited.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: 8 << 20, DiskMaxStreamBytes: 4 << 20, Streams: 1, Consumer: 10, MaxBytesRequired: true}
	for _, claims := range []*jwt.AccountClaims{limited, jwt.NewAccountClaims(must(system.PublicKey()))} {
		if err := accounts.Store(claims.Subject, must(claims.Encode(operator))); err != nil {
			t.Fatal(err)
		}
	}
	trusted := must(jwt.DecodeOperatorClaims(must(jwt.NewOperatorClaims(must(operator.PublicKey())).Encode(operator))))
	certified := httptest.NewTLSServer(nil) // for its certificate alone
	certified.Close()

	b := &Broker{dir: t.TempDir()}
	b.server = must(natsserver.NewServer(&natsserver.Options{
		Host: "127.0.0.1", Port: natsserver.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: b.dir, JetStreamMaxStore: brokerStore,
		TLSConfig: &tls.Config{Certificates: certified.TLS.Certificates}, TLSTimeout: answerTimeout.Seconds(), AuthTimeout: answerTimeout.Seconds(),
		TrustedOperators: []*jwt.OperatorClaims{trusted}, AccountResolver: accounts, SystemAccount: must(system.PublicKey()),
	}))
	t.Cleanup(b.Close)
	if err := b.start(); err != nil {
		t.Fatal(err)
	}
	return Options{
		URL: "tls://" + b.Addr().String(), Credentials: credentials(t, account), Version: "v1",
		Authority: keep(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})),
	}
}

func TestAFleetWorksOverTLSWithCredentialsInAnAccountThatRequiresSizes(t *testing.T) {
	t.Parallel()
	o := hostedServer(t)
	q := open(t, o)
	employ(t, Worker{Options: o, Slots: 1, Do: shout})
	expect(t, q, "job")

	stranger, trusting := o, o
	stranger.Credentials, trusting.Authority = credentials(t, must(nkeys.CreateAccount())), ""
	for want, o := range map[string]Options{"refused the token or the credentials": stranger, "certificate": trusting} {
		if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
