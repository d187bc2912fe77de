package server_test

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/dandyscope/dandyscope/server"
	"github.com/dandyscope/dandyscope/server/stream"
)

const smallDisk = "DANDY_TEST_SMALL_DISK"

func init() {
	if os.Getenv(smallDisk) != "" {
		inChild = func(cfg server.Config) error { return syscall.Mount("tmpfs", cfg.Data, "tmpfs", 0, "size=2m") }
	}
}

// The server's folder is a real 2 MiB file system, which only its process can see.
func TestAFullDiskIsAClearErrorAndReadingGoesOn(t *testing.T) {
	t.Setenv(smallDisk, "1")
	h, err := startProcess(t, server.Config{}, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
	if err != nil {
		t.Skipf("this machine does not let a process mount a file system of its own: %v", err)
	}
	file := hashLog(1, 40_000)
	first, room := h.create("api/traces", file), h.newRoom("frame=1")
	big := hashLog(2, 200_000)
	if _, err := h.client().Push(t.Context(), "big", bytes.NewReader(big), int64(len(big)), nil); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("push: %v", err)
	}
	// Small files take what is left, down to where the index itself cannot grow.
	var r reply
	taken := int64(1)
	for ; ; taken++ {
		if r = h.post("api/traces", hashLog(int(taken)+10, 1)); r.status != http.StatusOK {
			break
		}
	}
	r.refused(t, http.StatusInsufficientStorage, "disk is full")
	w, err := stream.Dial(t.Context(), h.url, stream.Options{})
	if err == nil {
		_, _ = w.Write(big)
		err = w.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("stream: %v", err)
	}

	if !bytes.Equal(h.get("api/traces/"+first).body, file) || h.list("").Total != taken ||
		h.get("inspect").status != http.StatusOK || h.get("healthz").status != http.StatusOK {
		t.Error("reading does not go on")
	}
	member := h.dial(room, object{})
	member.send(object{"type": "view", "view": "frame=2", "n": 1})
	member.until("view", atSeq(1))

	if r := h.do("DELETE", "api/traces/"+first, nil); r.status != http.StatusNoContent {
		t.Errorf("deleting on a full disk: %d %s", r.status, r.body)
	}
	h.create("api/traces", hashLog(3, 1000))
}
