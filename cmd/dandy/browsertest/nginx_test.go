package browsertest

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// The location block is the manual's, so that what users copy is what is tested.
const nginxConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	server {
		listen %s ssl;
		ssl_certificate %[2]q;
		ssl_certificate_key %[2]q;
		%s
	}
}`

// loopbackCertificate returns a file with a key and a certificate for 127.0.0.1.
func loopbackCertificate(t *testing.T) string {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "loopback.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

// behindNginx starts a server behind nginx, and returns its public address.
func behindNginx(t *testing.T) string {
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		nginx, err = exec.LookPath("/usr/sbin/nginx")
	}
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("nginx is not installed")
	} else if err != nil {
		t.Fatal(err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	public := "https://" + address + "/dandy/"
	h := startHosting(t, "--url", public, "--token", "secret")

	manual, err := os.ReadFile(filepath.Join(repo, "docs", "server.md"))
	if err != nil {
		t.Fatal(err)
	}
	location := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindStringSubmatch(string(manual))[1]
	certificate := loopbackCertificate(t)
	t.Setenv("SSL_CERT_FILE", certificate)
	config := writeFile(t, "nginx.conf", fmt.Sprintf(nginxConfig, address, certificate, strings.Replace(location, "http://127.0.0.1:8080/", h.url, 1)))
	cmd := exec.Command(nginx, "-p", filepath.Dir(config), "-c", config, "-e", "stderr")
	cmd.Stderr, cmd.SysProcAttr = t.Output(), endsWithTests
	_ = free.Close() // held until now, so that the server could not be given this port
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() })
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return public
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestUploadsStreamsAndRoomsWorkBehindNginxWithTLSUnderASubPath(t *testing.T) {
	public := behindNginx(t)
	t.Setenv("DANDY_SERVER", public)
	t.Setenv("DANDY_TOKEN", "secret")
	// It is larger than what nginx takes by default.
	golden := strings.TrimSpace(dandy(t, "push", writeFile(t, "golden.jsonl", shipLog(0, 12_000, 12_000))))
	peer := startFeed(t, "--name", "peer", "--against", golden)
	fmt.Fprint(peer, shipLog(0, 10, 33))

	b := newTab(t)
	b.check(proto.SecuritySetIgnoreCertificateErrors{Ignore: true}.Call(b.page))
	b.visit(peer.link)
	b.waitText(".live-badge", "Live")
	fmt.Fprint(peer, shipLog(10, 50, 33))
	b.waitText("#verdict", "frame 33")
	b.check(peer.Close())

	b.visit(public + "library")
	b.fill("#locked input", "secret")
	b.clickText("#locked button", "Use this token")
	b.clickText("#traces a", "golden.jsonl")
	b.waitText("#side-a", "golden.jsonl")
	if link := b.shareBy("Start a room"); !strings.HasPrefix(link, public+"inspect#room=") {
		t.Errorf("the room is at %s", link)
	}
	b.waitText(".room-follow", "1 here")
}
