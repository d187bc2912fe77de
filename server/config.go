//go:build !js

package server

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Config says how a server runs.
type Config struct {
	// Addr is the address to listen on. Port 0 picks a free one, as does "" on loopback.
	Addr string
	// Data is the folder that holds what is hosted; see [DataFolder].
	// If it is "", the server uses a temporary one and removes it when it stops.
	Data string
	// Token is needed to write and to list. If it is "" and other machines can
	// reach the server, one is made and kept in the data folder.
	Token string
	// URL is the address at which people reach the server through a proxy, if they do.
	URL string
	// Hosts are further names that the server answers to.
	Hosts []string
	// Limits bounds what the server takes.
	Limits Limits
	// Log takes the server's records. Nil discards them.
	Log *slog.Logger
}

// Limits bound what a server takes. A zero field stands for its default.
type Limits struct {
	// Size is the most bytes in one file: 1 GiB, about what a browser can open.
	Size int64
	// Unpacked is the most bytes that a compressed log may hold: 2 GiB.
	Unpacked int64
	// Quota is the most bytes in the data folder: 20 GiB, which a laptop can spare.
	Quota int64
	// Rate is the requests a second for each client, ten seconds' worth at once: 200.
	Rate int
	// Connections is the most websockets: 2000. As many plain connections again may be open.
	Connections int
}

func (l Limits) withDefaults() (Limits, error) {
	if min(l.Size, l.Unpacked, l.Quota, int64(l.Rate), int64(l.Connections)) < 0 {
		return l, errors.New("a limit cannot be negative")
	}
	return Limits{
		Size:        cmp.Or(l.Size, 1<<30),
		Unpacked:    cmp.Or(l.Unpacked, 2<<30),
		Quota:       cmp.Or(l.Quota, 20<<30),
		Rate:        cmp.Or(l.Rate, 200),
		Connections: cmp.Or(l.Connections, 2000),
	}, nil
}

// DataFolder returns this platform's usual place for a user's hosted traces.
func DataFolder() (string, error) {
	dir, err := userData(runtime.GOOS)
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for the server's data (%w); name one with --data", err)
	}
	return filepath.Join(dir, "dandyscope"), nil
}

func userData(goos string) (string, error) {
	if dir := os.Getenv("LocalAppData"); goos == "windows" && dir != "" {
		return dir, nil
	}
	// The XDG specification has a relative path ignored.
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if goos == "darwin" {
		return filepath.Join(home, "Library", "Application Support"), err
	}
	return filepath.Join(home, ".local", "share"), err
}

// keptToken returns the data folder's token, making it once so that a restart locks nobody out.
func keptToken(dir string) (string, error) {
	path := filepath.Join(dir, "token")
	text, err := os.ReadFile(path)
	if token := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")); token != "" {
		return token, nil
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	token := rand.Text()
	return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
}

// checkToken refuses a token that some client could not put in a header.
func checkToken(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("a token is printable ASCII without spaces")
	}
	return nil
}
