//go:build !js

package store

import (
	"path/filepath"
	"testing"
)

func TestTheIndexAsksMacOSToFlushTheDrive(t *testing.T) {
	db, err := connect(filepath.Join(t.TempDir(), indexFile), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var on bool
	if err := db.QueryRow(`PRAGMA fullfsync`).Scan(&on); err != nil || !on {
		t.Error(on, err)
	}
}
